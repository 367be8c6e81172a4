# Builds the adapter that makes ggml's operators into targets.

# ggml's own tree builds into build/src, and llama.cpp's into build/bin.
shapefuzz_find_library(ggml LIBRARY ggml-cpu LIBRARY_IN build/src build/bin
                       HEADER ggml-cpu.h HEADER_IN ggml/include)
find_library(base ggml-base PATHS "${library_folder}" NO_DEFAULT_PATH NO_CACHE REQUIRED)
# Without these variables, idle threads spin and a crash starts a debugger.
shapefuzz_add_adapter(ggml LINK "${base}" fmt::fmt
  ENVIRONMENT OMP_WAIT_POLICY=passive KMP_BLOCKTIME=0 GGML_NO_BACKTRACE=1
  REPRODUCER_FLAGS "-I${headers}" "-L${library_folder}" "-Wl,-rpath,${library_folder}"
                   -lggml-cpu -lggml-base)

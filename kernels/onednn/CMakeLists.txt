# Builds the adapter that makes oneDNN's primitives into targets.

# Version 2, which Debian 12 has, has another API and lacks this header.
shapefuzz_find_library(onednn LIBRARY dnnl LIBRARY_IN build/src HEADER oneapi/dnnl/dnnl_common.hpp)
# A source tree keeps the generated headers in its build folder.
find_path(generated_headers oneapi/dnnl/dnnl_config.h HINTS "${headers}" "${root}/build/include"
          NO_CACHE REQUIRED)
shapefuzz_add_adapter(onednn LINK fmt::fmt INCLUDE "${generated_headers}"
  ENVIRONMENT OMP_WAIT_POLICY=passive
  REPRODUCER_FLAGS "-I${headers}" "-I${generated_headers}" "-L${library_folder}" -ldnnl
                   "-Wl,-rpath,${library_folder}")

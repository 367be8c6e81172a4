# Builds the CUDA simulator: shapefuzz-lower, which turns device bitcode into host bitcode, and the
# runtime library, which takes the place of libcudart.

# This code switches over other projects' enums, which have hundreds of values.
add_compile_options(-Wno-switch-enum)

# The lowering tool must link the same libLLVM as the compiler whose bitcode it reads.
find_program(SHAPEFUZZ_LLVM_CONFIG llvm-config PATHS "${SHAPEFUZZ_LLVM_BIN_DIR}"
             NO_DEFAULT_PATH REQUIRED)
function(ask_llvm_config result)
  execute_process(COMMAND "${SHAPEFUZZ_LLVM_CONFIG}" ${ARGN} OUTPUT_VARIABLE answer
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${result} "${answer}" PARENT_SCOPE)
endfunction()
ask_llvm_config(llvm_headers --includedir)
ask_llvm_config(llvm_library --link-shared --libfiles)

file(GLOB_RECURSE lower_sources CONFIGURE_DEPENDS lower/*.cpp)
add_executable(shapefuzz_lower ${lower_sources})
target_include_directories(shapefuzz_lower PRIVATE "${PROJECT_SOURCE_DIR}")
target_include_directories(shapefuzz_lower SYSTEM PRIVATE "${llvm_headers}")
target_link_libraries(shapefuzz_lower PRIVATE "${llvm_library}")
# The tool spends its time inside libLLVM, and compiles much faster unoptimised.
target_compile_options(shapefuzz_lower PRIVATE -O0)
target_precompile_headers(shapefuzz_lower PRIVATE <llvm/IR/IRBuilder.h> <llvm/IR/Module.h>)
set_target_properties(shapefuzz_lower PROPERTIES UNITY_BUILD ON OUTPUT_NAME shapefuzz-lower
                      RUNTIME_OUTPUT_DIRECTORY "${SHAPEFUZZ_LIB_DIR}")

file(GLOB headers CONFIGURE_DEPENDS headers/*)
foreach(header IN LISTS headers)
  cmake_path(GET header FILENAME name)
  configure_file("${header}" "${SHAPEFUZZ_LIB_DIR}/cuda-include/${name}" COPYONLY)
endforeach()

# These are compiled against the user's PyTorch when they are needed: see targets/toolchain/pytorch.hpp.
file(GLOB torch_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" torch/*pp)
foreach(file host_access.hpp ${torch_files})
  configure_file("${file}" "${SHAPEFUZZ_LIB_DIR}/torch-device/cudasim/${file}" COPYONLY)
endforeach()
# PyTorch's headers take most of the time, so the files are compiled as one.
list(FILTER torch_files INCLUDE REGEX cpp$)
list(TRANSFORM torch_files REPLACE ".+" "#include \"cudasim/\\0\"\n")
string(JOIN "" includes ${torch_files})
file(CONFIGURE OUTPUT "${SHAPEFUZZ_LIB_DIR}/torch-device/all.cpp" CONTENT "${includes}")

# List the functions that the toolkit's headers declare, for runtime/api/missing.cpp.
set(functions "")
foreach(header cuda_runtime_api.h cuda_profiler_api.h cuda.h cublas_api.h cublasLt.h curand.h
               cudnn_graph.h cudnn_ops.h cudnn_cnn.h cudnn_adv.h cufft.h cusparse.h cusolverDn.h)
  if(EXISTS "${SHAPEFUZZ_CUDA_ROOT}/include/${header}")
    file(READ "${SHAPEFUZZ_CUDA_ROOT}/include/${header}" text)
    string(REGEX MATCHALL "API[ \n]+cu[A-Za-z0-9_]+\\(" declared "${text}")
    list(APPEND functions ${declared})
  endif()
endforeach()
list(TRANSFORM functions REPLACE "API[ \n]+(.*)\\(" "SHAPEFUZZ_TOOLKIT_FUNCTION(\\1)")
list(REMOVE_DUPLICATES functions)
list(JOIN functions "\n" functions)
file(CONFIGURE OUTPUT toolkit_functions.inc CONTENT "${functions}\n")

# The runtime.
file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS runtime/*.cpp)
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/runtime/exports.map")
add_library(shapefuzz_cudasim SHARED ${runtime_sources})
target_include_directories(shapefuzz_cudasim PRIVATE "${PROJECT_SOURCE_DIR}"
                           "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(shapefuzz_cudasim SYSTEM PRIVATE "${SHAPEFUZZ_CUDA_ROOT}/include")
# The runtime defines the API's deprecated functions too.
target_compile_options(shapefuzz_cudasim PRIVATE -Wno-deprecated-declarations)
# Hooks run millions of times a second and call across several files, so they need LTO.
target_compile_options(shapefuzz_cudasim PRIVATE -O2 -flto=thin -fno-omit-frame-pointer
                       -fno-semantic-interposition)
set_source_files_properties(runtime/api/missing.cpp runtime/api/per_thread_default.cpp
                            PROPERTIES COMPILE_OPTIONS "-O0;-fno-lto")
set_source_files_properties(runtime/math/float_arithmetic.cpp PROPERTIES COMPILE_OPTIONS
                            "-frounding-math;-ffp-contract=off")
target_link_libraries(shapefuzz_cudasim PRIVATE shapefuzz_include)
target_link_options(shapefuzz_cudasim PRIVATE "LINKER:--version-script=${exports}"
                    LINKER:-Bsymbolic -flto=thin)
set_target_properties(shapefuzz_cudasim PROPERTIES UNITY_BUILD ON LINK_DEPENDS "${exports}"
                      LIBRARY_OUTPUT_DIRECTORY "${SHAPEFUZZ_LIB_DIR}")

add_dependencies(shapefuzz_simulator shapefuzz_lower shapefuzz_cudasim)

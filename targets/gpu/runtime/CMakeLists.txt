# Builds the library and programs that run kernels on a real GPU. Building them needs neither a GPU
# nor its driver.

# This code switches over other projects' enums, which have hundreds of values.
add_compile_options(-Wno-switch-enum)

find_library(SHAPEFUZZ_CUDART cudart PATHS "${SHAPEFUZZ_CUDA_ROOT}"
             PATH_SUFFIXES lib64 lib targets/x86_64-linux/lib)
if(NOT SHAPEFUZZ_CUDART)
  return()
endif()

add_library(shapefuzz_gpu SHARED device.cpp errors.cpp guarded_buffer.cpp launches.cpp)
add_executable(shapefuzz_gpu_probe probe.cpp)
foreach(target shapefuzz_gpu shapefuzz_gpu_probe)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_include_directories(${target} SYSTEM PRIVATE "${SHAPEFUZZ_CUDA_ROOT}/include")
  target_link_libraries(${target} PRIVATE shapefuzz_include "${SHAPEFUZZ_CUDART}")
endforeach()

add_executable(shapefuzz_gpu_runner runner.cpp)
target_link_libraries(shapefuzz_gpu_runner PRIVATE shapefuzz_fuzzers_execution ${CMAKE_DL_LIBS})
target_link_options(shapefuzz_gpu_runner PRIVATE
                    "LINKER:--dynamic-list=${PROJECT_SOURCE_DIR}/fuzzers/worker/exports.list")

set_target_properties(shapefuzz_gpu PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${SHAPEFUZZ_LIB_DIR}")
foreach(program probe runner)
  set_target_properties(shapefuzz_gpu_${program} PROPERTIES OUTPUT_NAME shapefuzz-gpu-${program}
                        RUNTIME_OUTPUT_DIRECTORY "${SHAPEFUZZ_LIB_DIR}")
endforeach()
add_dependencies(shapefuzz_simulator shapefuzz_gpu shapefuzz_gpu_probe shapefuzz_gpu_runner)

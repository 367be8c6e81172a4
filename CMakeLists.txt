cmake_minimum_required(VERSION 3.22)

include(cmake/ChooseClang.cmake)
project(shapefuzz VERSION 0.1.0 LANGUAGES CXX)

option(SHAPEFUZZ_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

include(cmake/Settings.cmake)
include(cmake/FindCudaToolkit.cmake)
include(cmake/Modules.cmake)

add_subdirectory(include)
add_subdirectory(core)
add_subdirectory(oracles)
add_subdirectory(toolchain)
if(SHAPEFUZZ_CUDA_ROOT)
  add_subdirectory(cudasim)
  add_subdirectory(bench/cudasim EXCLUDE_FROM_ALL)
endif()
add_subdirectory(fuzzers)
add_subdirectory(reports)
add_subdirectory(cli)
add_subdirectory(kernels)

if(SHAPEFUZZ_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

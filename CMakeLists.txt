cmake_minimum_required(VERSION 3.22)

if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  include(cmake/Subproject.cmake)
  return()
endif()

include(cmake/ChooseClang.cmake)
project(shapefuzz VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Fuzzing and differential testing for CPU and CUDA tensor kernels")

option(SHAPEFUZZ_BUILD_TESTS "Build the tests" ON)
option(SHAPEFUZZ_BUILD_BACKENDS "Build the bundled kernels and the real libraries' adapters" ON)
option(SHAPEFUZZ_WERROR "Make warnings errors" ON)

include(cmake/Settings.cmake)
include(cmake/FindCudaToolkit.cmake)
include(cmake/Modules.cmake)
include(cmake/Backends.cmake)
include(cmake/Libraries.cmake)

# All that a kernel's file needs, and what a .cu file needs besides.
add_custom_target(shapefuzz_programs)
add_custom_target(shapefuzz_simulator)
add_dependencies(shapefuzz_programs shapefuzz shapefuzz_launcher shapefuzz_backends)

add_subdirectory(include)
add_subdirectory(core)
add_subdirectory(oracles)
add_subdirectory(toolchain)
add_subdirectory(fuzzers)
add_subdirectory(reports)
add_subdirectory(cli)
if(SHAPEFUZZ_CUDA_ROOT)
  add_subdirectory(cudasim)
  add_subdirectory(gpu)
  add_subdirectory(bench/cudasim EXCLUDE_FROM_ALL)
endif()
if(SHAPEFUZZ_BUILD_BACKENDS)
  add_subdirectory(kernels)
endif()
include(cmake/GtestLibrary.cmake)
include(cmake/PrecompiledHeaders.cmake)
add_subdirectory(bench/faults EXCLUDE_FROM_ALL)
add_subdirectory(bench/speed EXCLUDE_FROM_ALL)

include(cmake/Install.cmake)
include(cmake/Packages.cmake)

if(SHAPEFUZZ_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

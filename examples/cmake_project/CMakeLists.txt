# A project with a CPU kernel and a CUDA kernel, and a fuzzer for each: see docs/installing.md.
cmake_minimum_required(VERSION 3.22)
project(my_kernels CXX)

option(PLANT_FAULTS "Give each kernel a fault to find" OFF)
option(WITH_CUDA "Build the CUDA kernel with nvcc, and fuzz it" ON)
set(SHAPEFUZZ_GIT_URL "" CACHE STRING "Where to fetch shapefuzz from, if it is not installed")
set(SHAPEFUZZ_GIT_TAG main CACHE STRING "The commit to fetch")

if(SHAPEFUZZ_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(shapefuzz GIT_REPOSITORY "${SHAPEFUZZ_GIT_URL}" GIT_TAG "${SHAPEFUZZ_GIT_TAG}")
  FetchContent_MakeAvailable(shapefuzz)
else()
  find_package(shapefuzz REQUIRED)
endif()
enable_testing()

add_library(softmax softmax.cpp)
target_compile_definitions(softmax PRIVATE $<$<BOOL:${PLANT_FAULTS}>:PLANT_FAULT>)
shapefuzz_add_fuzzer(fuzz_softmax SOURCES fuzz_softmax.cpp LIBRARIES softmax CASES 2000)

if(WITH_CUDA)
  enable_language(CUDA)
  add_library(row_sums row_sums.cu)
  target_compile_definitions(row_sums PRIVATE $<$<BOOL:${PLANT_FAULTS}>:PLANT_FAULT>)
  shapefuzz_add_fuzzer(fuzz_row_sums SOURCES fuzz_row_sums.cu LIBRARIES row_sums CASES 500)
endif()

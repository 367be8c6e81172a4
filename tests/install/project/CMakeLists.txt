# Uses much of what CMake has for building libraries. Each source refuses to compile, or gives a
# wrong answer, unless it gets its own flags.
cmake_minimum_required(VERSION 3.22)
project(awkward C CXX ASM)

option(WITH_FUZZERS "" ON)
if(WITH_FUZZERS)
  enable_testing()
  find_package(shapefuzz 0.1 REQUIRED)
  # Before the libraries that it names.
  add_subdirectory(fuzz)
endif()
add_subdirectory(libs)

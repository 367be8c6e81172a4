# libFuzzer and the CUDA front end are clang's, so the system's default compiler will not do.
# A wheel's build sets CXX to the compiler that Python was built with.
if(NOT CMAKE_CXX_COMPILER AND (SKBUILD OR NOT DEFINED ENV{CXX}))
  find_program(CMAKE_CXX_COMPILER NAMES clang++-19 clang++-20 clang++-21 clang++-22 clang++)
endif()

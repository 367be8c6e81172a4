# What find_package(shapefuzz) reads, from lib/cmake/shapefuzz.
if(CMAKE_VERSION VERSION_LESS 3.22)
  set(shapefuzz_FOUND FALSE)
  set(shapefuzz_NOT_FOUND_MESSAGE "shapefuzz needs CMake 3.22 or later.")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/ImportTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/AddFuzzer.cmake")
shapefuzz_import_targets("${CMAKE_CURRENT_LIST_DIR}/../../..")

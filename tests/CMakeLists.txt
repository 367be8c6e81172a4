find_package(GTest REQUIRED)

# Holds the precompiled headers that all the test programs share.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(test_headers OBJECT "${CMAKE_CURRENT_BINARY_DIR}/empty.cpp")
target_compile_options(test_headers PRIVATE -O0)
target_link_libraries(test_headers PRIVATE GTest::gmock)
target_precompile_headers(test_headers PRIVATE <gmock/gmock.h> <gtest/gtest.h> <filesystem> <span>)

# One program per folder, made of every .cpp file directly in it.
function(shapefuzz_add_tests folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" TIMEOUT "")
  if(NOT arg_TIMEOUT)
    set(arg_TIMEOUT 300)
  endif()
  file(GLOB sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*.cpp")
  add_executable(${folder}_tests ${sources})
  set_target_properties(${folder}_tests PROPERTIES UNITY_BUILD ON)
  # Tests spend their time in the libraries, and compile much faster unoptimised.
  target_compile_options(${folder}_tests PRIVATE -O0)
  target_precompile_headers(${folder}_tests REUSE_FROM test_headers)
  target_compile_definitions(${folder}_tests PRIVATE
                             SHAPEFUZZ_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                             SHAPEFUZZ_BINARY_DIR="${PROJECT_BINARY_DIR}")
  target_include_directories(${folder}_tests PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${folder}_tests PRIVATE ${arg_UNPARSED_ARGUMENTS} GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                       TEST_PREFIX "${folder}." PROPERTIES TIMEOUT ${arg_TIMEOUT})
endfunction()

# One test for each test_*.py in the folder. They may import tests/ci/support.py.
function(shapefuzz_add_python_tests folder)
  find_program(python NAMES python3 HINTS "${PROJECT_SOURCE_DIR}/.deps/tools/bin" NO_CACHE REQUIRED)
  file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
  foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    add_test(NAME ${folder}.${name} COMMAND "${python}" -B "${script}")
    set_tests_properties(${folder}.${name} PROPERTIES TIMEOUT 2400 SKIP_RETURN_CODE 77 ENVIRONMENT
      "SHAPEFUZZ_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/ci")
  endforeach()
endfunction()

include(GoogleTest)
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()

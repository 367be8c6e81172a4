find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB pages CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/docs/*.md")
foreach(page README.md ${pages})
  cmake_path(GET page STEM name)
  add_test(NAME docs.${name} COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/run_page.py"
                                     "${PROJECT_BINARY_DIR}" "${PROJECT_SOURCE_DIR}/${page}")
  set_tests_properties(docs.${name} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77)
endforeach()

add_test(NAME docs.whole COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_whole.py")
set_tests_properties(docs.whole PROPERTIES ENVIRONMENT "SHAPEFUZZ_BUILD=${PROJECT_BINARY_DIR}")

add_executable(gtest_example "${PROJECT_SOURCE_DIR}/examples/gtest/add_test.cpp")
target_compile_options(gtest_example PRIVATE -O0)
target_link_libraries(gtest_example PRIVATE shapefuzz::gtest GTest::gtest_main)
add_test(NAME docs.gtest_example COMMAND gtest_example WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")

shapefuzz_add_tests(cli shapefuzz_targets_toolchain shapefuzz_core_formats)
add_dependencies(cli_tests shapefuzz shapefuzz_backends)

# The tests have shapefuzz compile these. They are listed here so that clang-tidy sees them.
file(GLOB users_files CONFIGURE_DEPENDS kernels/*.cpp ../ci/kernels/*.cpp
     "${PROJECT_SOURCE_DIR}/examples/*.cpp" "${PROJECT_SOURCE_DIR}/examples/cmake_project/*.cpp")
add_library(users_files OBJECT EXCLUDE_FROM_ALL ${users_files})
target_link_libraries(users_files PRIVATE shapefuzz_include)

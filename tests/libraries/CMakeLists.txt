shapefuzz_add_tests(libraries shapefuzz_cli_commands TIMEOUT 1200)
target_sources(libraries_tests PRIVATE ../cli/program.cpp)
add_dependencies(libraries_tests shapefuzz shapefuzz_backends)

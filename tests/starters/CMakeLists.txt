# With the manual's example of a new operator in its registry.
shapefuzz_add_tests(starters shapefuzz_cli_commands)
target_sources(starters_tests PRIVATE ../cli/program.cpp "${PROJECT_SOURCE_DIR}/examples/extending/softsign.cpp")
add_dependencies(starters_tests shapefuzz shapefuzz_backends)

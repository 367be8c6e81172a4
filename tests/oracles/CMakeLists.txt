shapefuzz_add_tests(oracles shapefuzz_fuzzers_generate shapefuzz_oracles_onnx)
add_dependencies(oracles_tests shapefuzz)

# The example of version 0.1.0, unchanged. Operators that were written after it must still compile.
add_library(released_operator OBJECT released/softsign.cpp)
target_compile_options(released_operator PRIVATE -O0)
target_link_libraries(released_operator PRIVATE shapefuzz_oracles_framework)
add_dependencies(oracles_tests released_operator)

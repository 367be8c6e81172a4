shapefuzz_add_python_tests(compatibility)

# The released manual's example of a new operator must still compile.
add_library(released_softsign OBJECT released/softsign.cpp)
target_link_libraries(released_softsign PRIVATE shapefuzz_oracles_framework)

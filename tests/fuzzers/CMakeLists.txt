shapefuzz_add_tests(fuzzers shapefuzz::gtest)

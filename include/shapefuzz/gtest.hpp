// Tests kernels from a GoogleTest suite. Link the program with the CMake target shapefuzz::gtest.
//
//   SHAPEFUZZ_PROPERTY(my_softmax)
//   SHAPEFUZZ_REPLAY(my_softmax, "corpus/softmax")
//
// The kernel runs in the test's own process, so a crash ends it, after printing the case.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include <shapefuzz/shapefuzz.hpp>

namespace shapefuzz {

// Checks a kernel on random cases. RapidCheck draws and shrinks them, and its RC_PARAMS applies.
// Returns what went wrong, with the case as `shapefuzz replay` reads it, or "".
std::string check_property(const std::string& kernel);
// Checks a kernel on a case file, or on all those in a folder, and returns the same. It is a
// failure if the kernel can be checked on none of them.
std::string check_saved_cases(const std::string& kernel, const std::string& path);

}  // namespace shapefuzz

#define SHAPEFUZZ_TEST_OF(suite, kernel, check)                                  \
  TEST(suite, kernel) {                                                          \
    if (const std::string wrong = check; !wrong.empty()) ADD_FAILURE() << wrong; \
  }

#define SHAPEFUZZ_PROPERTY(kernel) \
  SHAPEFUZZ_TEST_OF(ShapefuzzProperty, kernel, ::shapefuzz::check_property(#kernel))
#define SHAPEFUZZ_REPLAY(kernel, path) \
  SHAPEFUZZ_TEST_OF(ShapefuzzReplay, kernel, ::shapefuzz::check_saved_cases(#kernel, path))

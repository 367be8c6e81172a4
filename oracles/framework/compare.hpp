// Compares a kernel's outputs with the oracle's, and describes the differences.
#pragma once

#include <string>

#include "oracles/framework/expected.hpp"

namespace shapefuzz {

struct Differences {
  int64_t decided = 0;
  int64_t undecided = 0;
  // Elements whose bound admits neither zero nor half of the answer. A kernel that gets only the
  // others right may still be writing zeros.
  int64_t evidence = 0;
  // The rest describes the first output that has a wrong element.
  int output = 0;
  int64_t first_wrong = 0;
  int64_t wrong = 0;
  // The largest error of a wrong element, relative to the output's largest element. See
  // Failure::error.
  double error = 0;
  // For a SHAPEFUZZ_CHECK, the counts are of properties, and this is the one that failed.
  std::optional<std::string> broken_property;
};

// Compares two elements of one type. Any NaN matches any NaN, and both zeros are equal.
bool are_same(const Tensor& a, int64_t a_position, const Tensor& b, int64_t b_position);

// Judges a kernel's outputs. They must have the expected types, but trailing ones may be missing.
Differences compare(const Expected& expected, std::span<const Tensor> actual);

// Returns a text such as "36 elements right, 2 undecided".
std::string describe_right(int64_t decided, int64_t undecided);

// Returns a text such as "3 of 36 are wrong".
std::string describe_wrong(int64_t wrong, int64_t all);

// Names the element at a row-major position, as in "y[0, 2]".
std::string describe_element(std::string_view name, const Shape& shape, int64_t position);

// Returns one element's right value, as in "0.0277778 ± 1.3e-07".
std::string expected_text(const ExpectedTensor& expected, int64_t position);

// Describes the first wrong element, as in "y[0, 0] is 0.03125, expected 0.0277778 ± 1.3e-07; 36 of
// 36 are wrong".
std::string describe(const Differences& differences, const Expected& expected,
                     std::span<const Tensor> actual, std::string_view name);

}  // namespace shapefuzz

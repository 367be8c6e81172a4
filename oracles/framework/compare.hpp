// Compares a kernel's outputs with the oracle's.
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

}  // namespace shapefuzz

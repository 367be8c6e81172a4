// Puts into words how a kernel's outputs compare with the oracle's.
#pragma once

#include <string>

#include "oracles/framework/compare.hpp"

namespace shapefuzz {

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

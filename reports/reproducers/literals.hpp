// Writes numbers and lists of numbers as source code.
#pragma once

#include <string>

#include "core/tensor/tensor.hpp"

namespace shapefuzz {

std::string braced(std::span<const int64_t> values);  // "{2, 3}"

// Returns one element with enough digits to be exact in the tensor's type, or "nan", "inf" or
// "-inf".
std::string number_text(const Tensor& tensor, int64_t position);
// Turns the result of number_text() into C++: "nan" becomes "NAN", for example.
std::string cpp_number(const std::string& number);

// Rounds tolerances up to three digits, which are easier to read. A larger tolerance cannot fail a
// correct kernel.
Tensor rounded_up(Tensor tolerances);

// Joins items with commas, and starts an indented line whenever the current one is full.
std::string wrapped(const std::vector<std::string>& items, std::string_view indentation);

}  // namespace shapefuzz

// Numbers and their types, as source code has them.
#pragma once

#include <string>

#include "core/tensor/tensor.hpp"

namespace shapefuzz {

std::string braced(std::span<const int64_t> values);  // "{2, 3}"

// Exact for the tensor's type. It may be "nan", "inf" or "-inf".
std::string number_text(const Tensor& tensor, int64_t position);
std::string cpp_number(const std::string& number);

// Three digits are easier to read, and rounding up fails no right kernel.
Tensor rounded_up(Tensor tolerances);

// With commas between them, and a new line now and then.
std::string wrapped(const std::vector<std::string>& items, std::string_view indentation);

}  // namespace shapefuzz

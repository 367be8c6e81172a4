// Generates the text of the starter test that `shapefuzz init` writes.
#pragma once

#include <string>
#include <string_view>

namespace shapefuzz {

// Converts an operator's name: "TopK" becomes "top_k", and "RMSNormalization" becomes
// "rms_normalization".
std::string snake_case(std::string_view name);

// Returns the source of a test with this signature. It refuses every case, and says why, until the
// user adds a call of their kernel.
std::string starter_text(const std::string& signature, bool is_cuda);
std::string python_starter_text(const std::string& signature, bool is_triton);

// Writes a signature as adjacent string literals, one on each line. Lines break between arguments
// or before "where".
std::string literal_lines(std::string_view signature, const std::string& indent);

}  // namespace shapefuzz

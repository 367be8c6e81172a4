// The file that `init` writes.
#pragma once

#include <string>
#include <string_view>

namespace shapefuzz {

// "layer_normalization", "top_k", "rms_normalization".
std::string snake_case(std::string_view name);

// A test of a kernel that has yet to be called. Until then it refuses every case, and says why.
std::string starter_text(const std::string& signature, bool is_cuda);

}  // namespace shapefuzz

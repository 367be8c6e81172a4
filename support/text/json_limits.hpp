// Checks JSON text against size limits before it is parsed into a tree, which takes many times the
// text's memory.
#pragma once

#include <string>
#include <string_view>

namespace shapefuzz {

// Throws Error for bad syntax, a key that is given twice, or a text past the limits that
// docs/formats.md states.
void check_json_text(std::string_view text, const std::string& origin);

}  // namespace shapefuzz

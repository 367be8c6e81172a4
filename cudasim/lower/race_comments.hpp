#pragma once

#include <string_view>

namespace shapefuzz::cudasim {

// Whether the source line has the comment `shapefuzz: allow-race`. `file` may be relative to
// `folder`, and `line` counts from 1.
bool line_allows_race(std::string_view folder, std::string_view file, unsigned line);

}  // namespace shapefuzz::cudasim

// Reads and writes depfiles, in which a compiler or linker lists the files that it read, in Make's
// syntax.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/os/files.hpp"

namespace shapefuzz {

// Returns the prerequisites of the first rule.
std::vector<Path> parse_depfile(std::string_view text);

std::string depfile_text(const Path& target, const std::vector<Path>& prerequisites);

}  // namespace shapefuzz

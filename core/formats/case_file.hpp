// Cases as text. docs/formats.md describes the format.
#pragma once

#include <string>
#include <string_view>

#include "core/case/case.hpp"
#include "support/os/files.hpp"

namespace shapefuzz {

// `origin` names the text in messages.
Case parse_case(std::string_view text, const std::string& origin);
Case read_case_file(const Path& path);

std::string case_text(const Case& c);

// The path itself, or the case files in that folder and the folders below it, in order.
std::vector<Path> case_files_in(const Path& path);

}  // namespace shapefuzz

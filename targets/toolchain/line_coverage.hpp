// Collects line coverage with llvm-cov, from a module that was built with line counters.
#pragma once

#include "core/finding/results.hpp"
#include "support/os/files.hpp"

namespace shapefuzz {

// Returns the NAME=VALUE environment setting that makes a process write its counts to the folder.
std::string profile_setting(const Path& profile_folder);

// Returns the coverage of each source file, except the system's and shapefuzz's headers.
std::vector<FileCoverage> read_line_coverage(const Path& library, const Path& profile_folder);

}  // namespace shapefuzz

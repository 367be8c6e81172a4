// Line coverage, by llvm-cov, of a module that was built to count lines.
#pragma once

#include "core/finding/results.hpp"
#include "support/os/files.hpp"

namespace shapefuzz {

// For the environment of the processes that run the module.
std::string profile_setting(const Path& profile_folder);

// Of the kernels' own files, without those of the system or of shapefuzz.
std::vector<FileCoverage> read_line_coverage(const Path& library, const Path& profile_folder);

}  // namespace shapefuzz

// The cases that a command line names.
#pragma once

#include "core/case.hpp"
#include "core/files.hpp"

namespace shapefuzz {

struct SavedCase {
  std::string origin;
  // It has its operator's form, if that is one of ours.
  Case c;
};

// A case file, or every one in a folder and the folders below it.
std::vector<SavedCase> read_cases(const Path& path);

}  // namespace shapefuzz

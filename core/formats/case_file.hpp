// Reads and writes case files, which are JSON. docs/formats.md describes the format.
#pragma once

#include <string>
#include <string_view>

#include "core/case/case.hpp"
#include "support/os/files.hpp"

namespace shapefuzz {

// Parses a case, or throws Error. `origin` says in messages where the text came from.
Case parse_case(std::string_view text, const std::string& origin);
Case read_case_file(const Path& path);

std::string case_text(const Case& c);

// Returns the case files in a folder and its subfolders, sorted by path. A path that is not a
// folder is returned as it is.
std::vector<Path> case_files_in(const Path& path);

// A case that was read from a file or from an ONNX test folder.
struct SavedCase {
  std::string origin;
  // The case as it was read. It has not been checked against its operator, since that needs a
  // target.
  Case c;
  // Why an ONNX model could not be turned into a case, or "" if it could.
  std::string skip_reason;
  bool is_from_onnx = false;
};

// Calls `work`, and prefixes the message of any Error that it throws with the case's origin.
template <class Work>
void with_origin(const SavedCase& saved, const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    fail("{}: {}", saved.origin, error.what());
  }
}

}  // namespace shapefuzz

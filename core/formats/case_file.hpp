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

// A case that was read from a file or from an ONNX test folder.
struct SavedCase {
  std::string origin;
  // As it was read: only a target can say whether it has its operator's form.
  Case c;
  // If not empty, why an ONNX model gave no case.
  std::string obstacle;
  bool is_from_onnx = false;
};

// An Error in `work` comes out with the case's origin before it.
template <class Work>
void with_origin(const SavedCase& saved, const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    fail("{}: {}", saved.origin, error.what());
  }
}

}  // namespace shapefuzz

// The cases that a command line names.
#pragma once

#include "core/case/case.hpp"
#include "support/base/error.hpp"
#include "support/os/files.hpp"

namespace shapefuzz {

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

// A case file, or every case file and ONNX test case in a folder and the folders below it.
std::vector<SavedCase> read_cases(const Path& path);

}  // namespace shapefuzz

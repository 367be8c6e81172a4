// Failing inputs that are not case files: .npy files, and libFuzzer's artifacts.
#pragma once

#include "fuzzers/supervisor/target.hpp"
#include "runs/inputs/case_files.hpp"

namespace shapefuzz {

enum class InputForm : std::uint8_t { cases, npy, artifact };

InputForm form_of(const std::vector<std::string>& files);

// The files are the operator's inputs in order, with "-" for one that is left out. Attributes that
// --attr does not give are the signature's, where that has only one value for them.
SavedCase case_from_npy(const std::vector<std::string>& files,
                        const std::vector<std::string>& settings, const Target& target);

// An artifact is a generator's choices, so it is a case only for the signature that it was found
// with.
SavedCase case_from_artifact(const Path& file, const Target& target);

}  // namespace shapefuzz

// Makes cases from inputs that are not case files: .npy files, libFuzzer's artifacts and bare
// sizes.
#pragma once

#include "fuzzers/supervisor/target.hpp"
#include "runs/inputs/case_files.hpp"

namespace shapefuzz {

enum class InputForm : std::uint8_t { cases, npy, artifact, sizes };

// Tells which form the files on a command line have, by their names and, if need be, their content.
InputForm form_of(const std::vector<std::string>& files);

// Makes a case from .npy files, which are the operator's inputs in order, with "-" for one that is
// left out. `settings` are the values of --attr. Any other attribute comes from the signature, if
// that allows it only one value.
SavedCase case_from_npy(const std::vector<std::string>& files,
                        const std::vector<std::string>& settings, const Target& target);

// Makes a case from a libFuzzer artifact. An artifact records the generator's choices, so it gives
// the same case only with the signature that it was found with.
SavedCase case_from_artifact(const Path& file, const Target& target);

// Makes cases that have these values of the signature's symbols, each written as `rows=197`. The
// cases differ in their data, and in all else that the sizes leave open.
std::vector<SavedCase> cases_of_sizes(const std::vector<std::string>& sizes, const Target& target);

}  // namespace shapefuzz

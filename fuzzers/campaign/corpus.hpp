// A target's working corpus: a folder of libFuzzer's inputs, which other runs may be using too.
#pragma once

#include "fuzzers/supervisor/remote_runner.hpp"

namespace shapefuzz {

// Only the files that libFuzzer has named, so never a user's own.
std::vector<Path> corpus_files(const Path& folder);
// Nothing if its choices no longer give a case.
std::optional<Case> read_corpus_case(const Contract& contract, const Path& file);

// Deletes the inputs that reach nothing beyond what smaller ones do. Returns how many are left.
std::size_t prune_corpus(RemoteRunner& runner, const Path& folder);

}  // namespace shapefuzz

// Reads and prunes a target's corpus, a folder of libFuzzer's inputs that other runs may be using
// too.
#pragma once

#include "fuzzers/supervisor/remote_runner.hpp"

namespace shapefuzz {

// Lists the files that libFuzzer wrote, which are named by their SHA-1. A user's own are left out.
std::vector<Path> corpus_files(const Path& folder);
// Returns the file's case, or nothing if its choices no longer give one.
std::optional<Case> read_corpus_case(const Contract& contract, const Path& file);

// Deletes the inputs that reach nothing beyond what smaller ones do. Returns how many are left.
std::size_t prune_corpus(RemoteRunner& runner, const Path& folder);

}  // namespace shapefuzz

// Reads and writes findings.json, which docs/formats.md describes.
#pragma once

#include "core/finding/results.hpp"
#include "support/os/files.hpp"

namespace shapefuzz {

std::string findings_text(const RunResults& results);
void write_findings_file(const Path& out, const RunResults& results);

// Reads findings.json, given the file or its folder. Each finding's case is read too, if its file
// is still there.
RunResults read_findings_file(const Path& file_or_folder);

// Whether a run wrote the file, and not a person or another program.
bool is_from_a_run(const Path& file);

}  // namespace shapefuzz

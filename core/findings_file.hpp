// A run's output folder: findings.json, and a folder for each finding. docs/formats.md describes
// it.
#pragma once

#include "core/files.hpp"
#include "core/finding.hpp"

namespace shapefuzz {

// The finding's case and log. Write these before the findings.json that names them.
void write_finding_folder(const Path& out, const Finding& finding);
void write_findings_file(const Path& out, const RunResults& results);

// Also reads each finding's case, where its file is still there.
RunResults read_findings_file(const Path& path);

}  // namespace shapefuzz

// Fills the folder that `--out` or `--state` names with findings.json, the reports, and a folder
// for each finding. A user's file is never overwritten.
#pragma once

#include "core/finding/results.hpp"
#include "runs/outputs/concurrent_runs.hpp"
#include "support/os/files.hpp"

namespace shapefuzz {

// These throw Error if a user's file is where findings.json or a report would go. Call them before
// the search, so that no work is wasted.
void check_room_for_findings(const Path& out);
void check_room_for_reports(const Path& out);

// Copies a finding's files into `out` from where the finding was read. If no case file is among
// them, this writes one.
void copy_finding_folder(const Finding& finding, const Path& out);

// Removes the folder of a finding that has only its case. The folder stays if it holds other files.
void remove_finding_folder(const Finding& finding, const Path& out);

// Sorts findings for listing, with the most serious kind first.
void rank(std::vector<Finding>& findings);

// Copies each finding's folder into `out`, from where it was read.
void gather_finding_folders(const RunResults& results, const Path& out);

// Writes findings.json and the reports into `out`, which already has the findings' folders. Unless
// `state` is null, this also copies the findings there for the next nightly run.
void store_results(RunResults results, const SharedFolder& out, const SharedFolder* state);

}  // namespace shapefuzz

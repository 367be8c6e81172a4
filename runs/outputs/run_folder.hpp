// The folder that `--out` or `--state` names: findings.json, the reports, and a folder for each
// finding. None of these ever takes the place of a user's file.
#pragma once

#include <array>

#include "core/finding/results.hpp"
#include "runs/outputs/concurrent_runs.hpp"
#include "support/os/files.hpp"

namespace shapefuzz {

inline constexpr std::array report_names = {"report.html", "findings.sarif", "junit.xml",
                                            "summary.md"};

// Each throws Error if a file of the user's is in the way. They are for before the work is done.
void check_room_for_findings(const Path& out);
void check_room_for_reports(const Path& out);

// In the order of their names.
void write_report_files(const Path& out, const std::array<std::string, report_names.size()>& texts);

// Gives a finding that was read from elsewhere its folder in `out`.
void copy_finding_folder(const Finding& finding, const Path& out);

// For a finding whose folder has only its case.
void remove_finding_folder(const Finding& finding, const Path& out);

// Into the order in which they are listed: the gravest first.
void rank(std::vector<Finding>& findings);

// Copies each finding's folder into `out`, from where it was read.
void gather_finding_folders(const RunResults& results, const Path& out);

// Writes findings.json and the reports beside the findings' folders, which are in `out`. Then gives
// `state`, unless that is null, what the next night needs of them.
void store_results(RunResults results, const SharedFolder& out, const SharedFolder* state);

}  // namespace shapefuzz

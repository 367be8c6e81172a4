// A folder of results, as `report` and `nightly` leave it.
#pragma once

#include "runs/outputs/shared_folder.hpp"

namespace shapefuzz {

// Into the order in which they are listed: the gravest first.
void rank(std::vector<Finding>& findings);

// Copies each finding's folder into `out`, from where it was read.
void gather_finding_folders(const RunResults& results, const Path& out);

// Writes findings.json and the reports beside the findings' folders, which are in `out`. Then gives
// `state`, unless that is null, what the next night needs of them.
void store_results(RunResults results, const SharedFolder& out, const SharedFolder* state);

}  // namespace shapefuzz

// Sets up and runs the search that the `fuzz` and `nightly` commands share.
#pragma once

#include "cli/commands/commands.hpp"
#include "fuzzers/campaign/campaign.hpp"
#include "runs/outputs/concurrent_runs.hpp"
#include "targets/catalog/catalog.hpp"

namespace shapefuzz {

class FuzzRun {
 public:
  // Reads the known findings, compiles the targets, and reads the corpus's case files. `state`
  // holds the results of the previous nightly run.
  explicit FuzzRun(const Arguments& arguments, const RunResults& state = {});

  // Adds saved cases to run before the search, and returns text that says how many were added or
  // skipped. Throws Error if a case's operator does not exist, or if the case is outside the
  // signature of every target of that operator.
  std::string add_regressions(const Path& file_or_folder);

  // Runs the search, and prints and saves each finding as it is made.
  RunResults search();

  const SharedFolder out;
  CampaignOptions options;
  const Catalog catalog;
  const std::vector<Target> targets;

 private:
  bool is_operator(Name name) const;

  const Arguments& arguments_;
  std::uint64_t seed_;
};

// Prints the summary, and what could not be done. Returns the exit status.
int finish_run(const RunResults& results, const Path& out);

}  // namespace shapefuzz

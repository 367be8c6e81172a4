// The search that `fuzz` and `nightly` share.
#pragma once

#include "cli/commands/commands.hpp"
#include "fuzzers/campaign/campaign.hpp"
#include "runs/outputs/concurrent_runs.hpp"
#include "targets/catalog/catalog.hpp"

namespace shapefuzz {

class FuzzRun {
 public:
  // Reads the known findings, compiles the targets, and reads the corpus's case files. `state` is
  // what the night before left.
  explicit FuzzRun(const Arguments& arguments, const RunResults& state = {});

  // These are run before the search. Throws Error for one that its operator's targets cannot take,
  // or whose operator does not exist. Returns a line that says how many there are.
  std::string add_regressions(const Path& file_or_folder);

  // Writes the findings as it goes.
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

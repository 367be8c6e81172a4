// Implements `shapefuzz report`, which merges the results of several runs or shards, and writes the
// reports.

#include "cli/commands/commands.hpp"
#include "core/formats/findings_file.hpp"
#include "fuzzers/matching/merge.hpp"
#include "reports/terminal/run_summary.hpp"
#include "runs/outputs/run_folder.hpp"
#include "support/base/error.hpp"
#include "support/os/in_parallel.hpp"

namespace shapefuzz {
namespace {

// Reads each run's findings.json. A missing one is an error unless the runs are shards. A shard
// that died early leaves no file, and the merged results report it as lost.
std::vector<RunResults> read_runs(std::vector<std::string> names) {
  std::vector<std::string> missing;
  std::erase_if(names, [&](const Path& name) {
    const bool is_there = is_regular_file(name) || exists(name / "findings.json");
    if (!is_there) missing.push_back(name);
    return !is_there;
  });
  std::vector<RunResults> runs(names.size());
  in_parallel(names.size(), usable_cores(),
              [&](std::size_t index) { runs[index] = read_findings_file(names[index]); });
  const bool are_shards =
      std::ranges::any_of(runs, [](const RunResults& run) { return run.runs.front().shards > 1; });
  for (const std::string& name : missing) {
    if (!are_shards) fail("{} has no findings.json", name);
    fmt::print(stderr, "shapefuzz: {} has no findings.json, and is left out\n", name);
  }
  return runs;
}

}  // namespace

int run_report(const Arguments& arguments) {
  RunResults merged = merge(read_runs(arguments.case_files));
  rank(merged.findings);
  check_room_for_reports(arguments.out);
  const SharedFolder out(arguments.out);
  std::optional<SharedFolder> state;
  if (arguments.state) state.emplace(*arguments.state);
  gather_finding_folders(merged, arguments.out);
  store_results(merged, out, state ? &*state : nullptr);
  fmt::print("{}", summary_text(merged));
  if (merged.has_something_new()) return exit_found;
  for (const TargetSummary& target : merged.targets) {
    if (!target.error.empty()) fail("{}: {}", target.name, target.error);
  }
  if (std::ranges::none_of(merged.runs, &RunRecord::is_finished)) fail("no run finished");
  return exit_nothing_new;
}

}  // namespace shapefuzz

// Implements `shapefuzz nightly`, a search that continues from the previous one. Its state folder
// keeps the corpus and the previous results.

#include "cli/commands/commands.hpp"
#include "cli/commands/fuzz.hpp"
#include "cli/commands/measure_lines.hpp"
#include "core/formats/findings_file.hpp"
#include "fuzzers/campaign/corpus.hpp"
#include "runs/outputs/run_folder.hpp"
#include "support/os/in_parallel.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

// A coverage curve grows every night. Above this many points, every second one is dropped.
constexpr std::size_t max_coverage_points = 120;

void prune(const FuzzRun& run) {
  std::atomic<int64_t> before = 0;
  std::atomic<int64_t> after = 0;
  in_parallel(run.targets.size(), run.options.jobs, [&](std::size_t index) {
    const Path folder = run.options.corpus / run.targets[index].name;
    RemoteRunner runner(run.catalog.config(), run.targets[index]);
    before += std::ssize(corpus_files(folder));
    after += static_cast<int64_t>(prune_corpus(runner, folder));
  });
  fmt::print("The corpus was pruned from {} to {}\n", counted(before, "input"), with_commas(after));
}

// Joins each target's coverage curve to the end of its curve from the earlier runs.
void continue_curves(const RunResults& earlier, RunResults& results) {
  for (TargetSummary& target : results.targets) {
    const auto before = std::ranges::find(earlier.targets, target.name, &TargetSummary::name);
    if (before == earlier.targets.end() || before->coverage.empty() || target.coverage.empty())
      continue;
    std::vector<CoveragePoint> points = before->coverage;
    // Coverage starts from zero while the corpus is replayed. Those points are skipped, so that the
    // joined curve does not dip.
    const CoveragePoint last = points.back();
    for (const CoveragePoint& point : target.coverage) {
      if (point.edges >= std::min(last.edges, target.coverage.back().edges))
        points.push_back({last.seconds + point.seconds, point.edges});
    }
    if (points.size() > max_coverage_points) {
      std::size_t age = points.size();
      std::erase_if(points, [&](const CoveragePoint&) { return --age % 2 == 1; });
    }
    target.coverage = std::move(points);
  }
}

}  // namespace

int run_nightly(const Arguments& given) {
  const SharedFolder state(given.state.value_or(".shapefuzz"));
  const RunResults past =
      exists(state.path() / "findings.json") ? read_findings_file(state.path()) : RunResults();
  Arguments arguments = given;
  arguments.corpus = state.path() / "corpus";
  check_room_for_reports(arguments.out);

  FuzzRun run(arguments, past);
  run.options.favours_coverage = true;
  for (const std::string& folder : arguments.regressions)
    fmt::print("{}", run.add_regressions(folder));
  RunResults results = run.search();
  continue_curves(past, results);

  // Pruning and measuring lines would fail on a target that could not be searched, and the reports
  // would then not be written.
  const bool is_complete =
      results.runs[0].is_finished &&
      std::ranges::all_of(results.targets, &std::string::empty, &TargetSummary::error);
  // Only the default build prunes, since another sanitizer's build has different coverage edges. It
  // is enough for one shard to do this.
  if (is_complete && arguments.selection.is_default_build() && run.options.run.shard == 0) {
    try {
      prune(run);
      results.line_coverage = measure_lines(run, arguments.selection, results);
    } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch): what was found is still reported.
    }
  }
  // A shard does not write the state. `shapefuzz report` does that when it merges the shards.
  store_results(results, run.out, run.options.run.shards == 1 ? &state : nullptr);
  return finish_run(results, arguments.out);
}

}  // namespace shapefuzz

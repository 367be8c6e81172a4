#include "bench/faults/runner/fuzz_run.hpp"

#include "fuzzers/campaign/target_run.hpp"
#include "support/os/clocks.hpp"

namespace shapefuzz::bench {
namespace {

// This limit is not meant to be reached. It makes the search behave as it does under --time, while
// the limit on CPU time is what ends it.
constexpr double wall_seconds = 3600;

FuzzResult finished(TargetRun& run, FuzzResult result = {}) {
  run.finish();
  result.findings = run.findings();
  result.summary = run.summary();
  if (!result.summary.error.empty()) fail("{}: {}", result.summary.name, result.summary.error);
  return result;
}

}  // namespace

FuzzResult search_for_fault(const WorkerConfig& config, const Target& target, std::uint64_t seed,
                            double cpu_seconds, double cpu_seconds_after_finding) {
  FuzzResult result;
  double searched = 0;
  double limit = cpu_seconds;
  Stopwatch since_searching;
  bool has_found = false;

  const ScratchFolder corpus;
  TargetRun run(config, target, {}, corpus.path(), {[&](const Finding&) {
                  if (std::exchange(has_found, true)) return;
                  result.seconds_to_report = since_searching.seconds();
                  limit = searched + cpu_seconds_after_finding;
                }});
  const auto is_enough = [&](double cpu_seconds_searched) {
    searched = cpu_seconds_searched;
    since_searching = {};
    return searched >= limit;
  };
  run.run({.seconds = wall_seconds, .seed = seed, .is_enough = is_enough});
  result.cpu_seconds_on_findings = run.summary().cpu_seconds - searched;
  return finished(run, result);
}

FuzzResult run_cases(const WorkerConfig& config, const Target& target, std::uint64_t seed,
                     int64_t cases) {
  const ScratchFolder corpus;
  TargetRun run(config, target, {}, corpus.path(), {});
  run.run({.cases = cases, .seed = seed});
  return finished(run);
}

}  // namespace shapefuzz::bench

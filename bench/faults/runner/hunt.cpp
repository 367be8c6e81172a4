#include "bench/faults/runner/hunt.hpp"

#include "fuzzers/campaign/target_run.hpp"
#include "support/os/clocks.hpp"

namespace shapefuzz::bench {
namespace {

// This limit is not meant to be reached. It makes the search behave as it does under --time, while
// the limit on CPU time is what ends it.
constexpr double wall_seconds = 3600;

Hunt finished(TargetRun& run, Hunt hunt = {}) {
  run.finish();
  hunt.findings = run.findings();
  hunt.summary = run.summary();
  if (!hunt.summary.error.empty()) fail("{}: {}", hunt.summary.name, hunt.summary.error);
  return hunt;
}

}  // namespace

Hunt hunt_fault(const WorkerConfig& config, const Target& target, std::uint64_t seed,
                double cpu_seconds, double cpu_seconds_after_finding) {
  Hunt hunt;
  double searched = 0;
  double limit = cpu_seconds;
  Stopwatch since_searching;
  bool has_found = false;

  const ScratchFolder corpus;
  TargetRun run(config, target, {}, corpus.path(), {[&](const Finding&) {
                  if (std::exchange(has_found, true)) return;
                  hunt.seconds_to_report = since_searching.seconds();
                  limit = searched + cpu_seconds_after_finding;
                }});
  const auto is_enough = [&](double cpu_seconds_searched) {
    searched = cpu_seconds_searched;
    since_searching = {};
    return searched >= limit;
  };
  run.run({.seconds = wall_seconds, .seed = seed, .is_enough = is_enough});
  hunt.cpu_seconds_on_findings = run.summary().cpu_seconds - searched;
  return finished(run, hunt);
}

Hunt run_cases(const WorkerConfig& config, const Target& target, std::uint64_t seed,
               int64_t cases) {
  const ScratchFolder corpus;
  TargetRun run(config, target, {}, corpus.path(), {});
  run.run({.cases = cases, .seed = seed});
  return finished(run);
}

}  // namespace shapefuzz::bench

// Fuzzes many targets on many cores, each for its share of the time.
#pragma once

#include <functional>

#include "fuzzers/supervisor/target.hpp"

namespace shapefuzz {

struct CampaignOptions {
  // Wall time for the whole search, and cases for each target. At least one is set.
  std::optional<double> seconds;
  std::optional<int64_t> cases;
  std::uint64_t seed = 0;
  int jobs = 1;
  // Has a folder of libFuzzer's inputs for each target. If empty, none is kept.
  Path corpus;
  std::vector<Case> saved_cases;
  // For each saved case: its file if it is an error that no target runs it, or else "".
  std::vector<std::string> required_cases;
  // See earlier_findings.
  std::vector<Finding> earlier;
  // Whether to stop at the first new finding, once it is shrunk.
  bool fails_fast = false;
  // Whether, after an equal start, most of the time goes to the targets whose corpus still grows.
  bool favours_coverage = false;
  RunRecord run;
};

struct Progress {
  double fraction_done = 0;
  int64_t cases = 0;
  std::size_t findings = 0;
  std::vector<std::string> running;
};

// No two calls overlap.
struct CampaignListener {
  // With the results so far, which include it. It is told again of one that has become graver.
  std::function<void(const Finding&, const RunResults&)> on_finding;
  // The same for a failure as it was met, before any work on it, and for when findings have taken
  // its place.
  std::function<void(const Finding&, const RunResults&)> on_first_seen;
  std::function<void(const Finding&, const RunResults&)> on_replaced;
  // About ten times a second.
  std::function<void(const Progress&)> on_progress;
};

// The targets must be prepared.
RunResults run_campaign(const WorkerConfig& config, const std::vector<Target>& targets,
                        const CampaignOptions& options, const CampaignListener& listener);

}  // namespace shapefuzz

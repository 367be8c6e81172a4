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
  // Holds a folder of libFuzzer's inputs for each target. If it is empty, no corpus is kept.
  Path corpus;
  std::vector<Case> saved_cases;
  // One entry for each saved case: its file name if some target must run it, and otherwise "".
  std::vector<std::string> required_cases;
  // The findings of earlier runs. See earlier_findings in fuzzers/matching/identity.hpp.
  std::vector<Finding> earlier;
  // Whether to stop at the first new finding, once it is shrunk.
  bool fails_fast = false;
  // Whether every target gets large cases.
  bool tries_large = false;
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

// Receives a campaign's events. No two calls overlap.
struct CampaignListener {
  // Called with a finding and the results so far, which include it. It is called again if a more
  // severe symptom of the finding is seen.
  std::function<void(const Finding&, const RunResults&)> on_finding;
  // Called with a new failure as it was first seen, before shrinking, and then once proper findings
  // have replaced it.
  std::function<void(const Finding&, const RunResults&)> on_first_seen;
  std::function<void(const Finding&, const RunResults&)> on_replaced;
  // Called about ten times a second.
  std::function<void(const Progress&)> on_progress;
};

// Fuzzes the targets and returns the results. Target::prepare must have been called on each.
RunResults run_campaign(const WorkerConfig& config, const std::vector<Target>& targets,
                        const CampaignOptions& options, const CampaignListener& listener);

}  // namespace shapefuzz

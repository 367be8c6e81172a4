// Fuzzes one kernel of a pair, as `shapefuzz fuzz --jobs 1` would, and times the run.
#pragma once

#include "fuzzers/supervisor/target.hpp"

namespace shapefuzz::bench {

struct FuzzResult {
  std::vector<Finding> findings;
  TargetSummary summary;
  // Wall time from the first failure until its finding was announced.
  double seconds_to_report = 0;
  // CPU time spent on anything but the search: shrinking and replaying each failure, and finding
  // its "fails when" rule.
  double cpu_seconds_on_findings = 0;
};

// Searches for `cpu_seconds`, or until `cpu_seconds_after_finding` past the first finding.
FuzzResult search_for_fault(const WorkerConfig& config, const Target& target, std::uint64_t seed,
                            double cpu_seconds, double cpu_seconds_after_finding);

// Runs a fixed number of cases, to count false alarms on a right kernel.
FuzzResult run_cases(const WorkerConfig& config, const Target& target, std::uint64_t seed,
                     int64_t cases);

}  // namespace shapefuzz::bench

// Turns one failing case into a finding: reproduces it, shrinks it, confirms it, and maps its
// region.
#pragma once

#include "fuzzers/regions/region_mapper.hpp"
#include "fuzzers/supervisor/remote_runner.hpp"
#include "support/os/clocks.hpp"

namespace shapefuzz {

struct FailingCase {
  Case c;
  Verdict verdict;
  // The choices that made the case, if it came from a search.
  Recording choices;
  // The cases that the process had run just before.
  std::vector<Case> history;
  Stopwatch since_seen;
};

// Whether a failure belongs to a finding other than the one being triaged. Shrinking avoids such
// failures, and rules are not learned from them.
using IsTaken = std::function<bool(const Failure&, const Case&)>;

struct TriagedFailure {
  Finding finding;
  RegionMapper mapper;
  // Whether the failure ended the process.
  bool is_fatal = false;
  // Other failures that were seen on the way.
  std::vector<FailingCase> other_failures;
  // The largest error of the failures that were attributed to this one.
  double largest_error = 0;

  // Whether single cases reproduce the failure, so that its region can be mapped.
  bool is_repeatable() const {
    return finding.failed_replays > 0 && finding.smallest.earlier.empty();
  }

  // Returns a function that runs a case and says whether it shows this failure, another or none.
  // This object and the runner must outlive the function.
  Observe observer(RemoteRunner& runner, IsTaken is_taken);

  // Copies the mapper's rule to the finding, if the rule is worth reporting.
  void copy_rule_to_finding();
};

// Returns the options for running the many cases that look for this failure.
RemoteRunner::RunOptions probe_options_for(const Failure& failure);
// Runs one of the cases that sample a finding's region. If it is far larger than the finding's own
// and its reference is costly, it is discarded.
Verdict run_probe(RemoteRunner& runner, const Finding& finding, const Case& c);

inline bool is_hang(const Failure& failure) { return failure.kind == FailureKind::hang; }

// Whether each case that fails in this way takes a long wait.
bool is_slow_to_show(const Failure& failure);

// Reproduces and shrinks the failure, without mapping its region.
TriagedFailure shrink_failure(RemoteRunner& runner, const FailingCase& failing_case,
                              const IsTaken& is_taken);

// Like shrink_failure, for a case that should be replayed but not shrunk.
TriagedFailure replay_failure(RemoteRunner& runner, const FailingCase& failing_case);

// Learns the rule, if the failure can be repeated.
void map_region(TriagedFailure& triaged, RemoteRunner& runner, const IsTaken& is_taken);

}  // namespace shapefuzz

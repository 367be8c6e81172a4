// From one failing case to a finding: reproduce it, shrink it, confirm it, and map its region.
#pragma once

#include "fuzzers/regions/region_mapper.hpp"
#include "fuzzers/supervisor/remote_runner.hpp"

namespace shapefuzz {

struct FailingCase {
  Case c;
  Verdict verdict;
  // What made the case, if a search did.
  Recording choices;
  // The cases that the process had run just before.
  std::vector<Case> history;
};

// Whether a failure belongs to a finding other than the one that is being worked on. Shrinking
// keeps away from those, and a rule is not learnt from them.
using IsTaken = std::function<bool(const Failure&, const Case&)>;

struct TriagedFailure {
  Finding finding;
  RegionMapper mapper;
  bool is_fatal = false;
  // Other failures that were seen on the way.
  std::vector<FailingCase> other_failures;
  // Of the failures that were taken for this one.
  double largest_error = 0;

  // Whether a survey can learn anything by running single cases.
  bool is_repeatable() const {
    return finding.failed_replays > 0 && finding.smallest.earlier.empty();
  }

  // Runs cases, and tells this failure from others. It borrows this and the prober.
  Observe observer(RemoteRunner& runner, IsTaken is_taken);

  // Gives the finding the survey's rule, if that is worth stating.
  void state_rule();
};

// How to run the many cases that look for this failure.
RemoteRunner::RunOptions probing_for(const Failure& failure);

inline bool is_hang(const Failure& failure) { return failure.kind == FailureKind::hang; }

// Whether each case that fails in this way takes a long wait.
bool is_slow_to_show(const Failure& failure);

// Reproduces and shrinks the failure, and runs no survey.
TriagedFailure shrink_failure(RemoteRunner& runner, const FailingCase& failing,
                              const IsTaken& is_taken);

// The same for a case that is small already, which is only replayed.
TriagedFailure replay_failure(RemoteRunner& runner, const FailingCase& failing);

// Learns the rule, if the failure can be repeated.
void map_region(TriagedFailure& triaged, RemoteRunner& runner, const IsTaken& is_taken);

}  // namespace shapefuzz

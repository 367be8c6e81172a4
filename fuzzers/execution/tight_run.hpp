// Finds accesses just past a tensor in code that ASan does not see.
//
// Alignment leaves up to 15 bytes between a tensor and its guard page. A read there leaves no
// trace, and nor does storing the bytes that were already there. So a "tight run" repeats the case
// with each tensor, plus its declared over-read, ending exactly at the guard.
//
// That misaligns the tensors, and a correct kernel may then do anything, so the run is made in a
// forked process. It counts as a failure only if the kernel touches a guard, and yet gives the
// right answer in a "loose run", which is equally misaligned but leaves room before the guard.
#pragma once

#include "fuzzers/execution/guarded_call.hpp"

namespace shapefuzz {

// Whether this is the forked process of a tight or loose run, whose death is not a finding.
bool is_in_tight_run();

class TightRuns {
 public:
  explicit TightRuns(const Contract& contract) : contract_(contract) {}

  // May make a tight run of a case that has just passed in `call`, and returns its failure, if any.
  // A fork costs as much as hundreds of small cases, so the first few cases are all run and later
  // ones ever more rarely. After a failure, every case is run.
  std::optional<Failure> sample(const RegisteredTarget& target, const Case& c,
                                const OracleResult& answer, const GuardedCall& call);

 private:
  bool is_due();

  const Contract& contract_;
  int64_t offered_ = 0;
  int64_t next_due_ = 0;
  bool has_found_fault_ = false;
  // Set once the kernel has been wrong, or has not returned, when misaligned.
  bool needs_alignment_ = false;
};

}  // namespace shapefuzz

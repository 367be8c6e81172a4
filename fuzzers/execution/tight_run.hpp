// Finds accesses just past a tensor in code that ASan does not see.
//
// Alignment leaves up to 15 bytes between a tensor and its guard page, in which a read, or a store
// of the bytes that were there, leaves no trace. So the case is run again with each tensor, and its
// declared over-read, ending exactly at the guard. That breaks the promise of alignment, and a
// right kernel may then do anything. So it runs in a forked process, and only one ending counts: it
// touches a guard, and yet gives the right answer when just as misaligned with room to spare.
#pragma once

#include "fuzzers/execution/guarded_call.hpp"

namespace shapefuzz {

// Whether this is such a process, whose end is no finding.
bool is_in_tight_run();

class TightRuns {
 public:
  explicit TightRuns(const Contract& contract) : contract_(contract) {}

  // For a case that has just passed in `call`. A fork costs as much as hundreds of small cases, so
  // the first few cases are run, and then ever fewer. Once one has failed, all are.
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

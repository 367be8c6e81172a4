// Judges the outputs of a stretched case, at their two ends. The size is just past an overflow, so
// the far end shows a wrong offset, and the near end shows a write that has wrapped.
#pragma once

#include "fuzzers/execution/guarded_call.hpp"
#include "fuzzers/protocol/verdict.hpp"

namespace shapefuzz {

// Finds where the right outputs of a stretched case repeat its own. They do so everywhere along a
// batch, in the last repeat of a table that indices point into, and nowhere along a sum or a
// position. `own` is the case's answer, and `longer` that of the case at a size that can be written
// out. The two sizes must leave the same remainder by the period.
std::vector<RepeatingPart> find_repeating_parts(const LargeCall& call, const ExpectedBehavior& own,
                                                const ExpectedBehavior& longer);

// `call` must have returned from running the case, of which `expected` describes one period.
Verdict judge_stretched_outputs(const GuardedCall& call, const Expected& expected,
                                std::span<const RepeatingPart> parts);

}  // namespace shapefuzz

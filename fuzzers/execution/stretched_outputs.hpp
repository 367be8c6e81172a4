// Judges the outputs of a stretched case, at their two ends. The size is just past an overflow, so
// the far end shows a wrong offset, and the near end shows a write that has wrapped.
#pragma once

#include "fuzzers/execution/guarded_call.hpp"
#include "fuzzers/protocol/verdict.hpp"

namespace shapefuzz {

// `call` must have returned from running the case, of which `expected` describes one period.
Verdict judge_stretched_outputs(const GuardedCall& call, const Expected& expected,
                                std::size_t output_count);

}  // namespace shapefuzz

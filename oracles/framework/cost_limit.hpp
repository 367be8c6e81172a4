// A short file can state a case that the oracle would take hours over.
#pragma once

#include "oracles/framework/oracle.hpp"

namespace shapefuzz {

// The case must have the operator's form. Throws Error if it costs too much.
inline void check_cost(const Operator& op, const Case& c) {
  constexpr int64_t most_work = int64_t{1} << 32;
  const Buffer<TensorType> outputs = op.infer(c).outputs;
  // Otherwise the oracle has a more telling refusal.
  const bool are_within_limits = std::ranges::all_of(outputs, is_within_limits, &TensorType::shape);
  if (are_within_limits && work_of(op, c, outputs) > most_work)
    fail("the case is above the limit of about {} multiply-adds", 4 * most_work);
}

}  // namespace shapefuzz

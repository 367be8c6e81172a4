// Runs an operator's shape rule and reference on a case.
#pragma once

#include <shapefuzz/real.hpp>

#include "core/signature/signature.hpp"
#include "oracles/framework/operator.hpp"

namespace shapefuzz {

struct OracleResult {
  // Empty if the shapes or attributes are invalid.
  Buffer<TensorType> types;
  // What shape inference can know.
  Validity shape_validity;
  Expected expected;

  const Validity& validity() const { return expected.validity; }
};

// What a right kernel may compute with, if its tensors have this type.
Arithmetic arithmetic_for(DType dtype, const Declarations& declared);

// The case must have the operator's form. The bounds allow for what the kernel has declared.
// Throws Error if an output would be above the limits. One thread at a time.
OracleResult consult_oracle(const Operator& op, const Case& c, const Declarations& declared = {});

// A measure of a case's cost: the elements that it reads and writes, and its multiply-adds.
int64_t work_of(const Operator& op, const Case& c, OutputTypes outputs);

// The case must have the operator's form. Throws Error if it costs too much.
inline void check_cost(const Operator& op, const Case& c) {
  constexpr int64_t max_work = int64_t{1} << 32;
  const Buffer<TensorType> outputs = op.infer(c).outputs;
  // Otherwise the oracle has a more telling refusal.
  const bool are_within_limits = std::ranges::all_of(outputs, is_within_limits, &TensorType::shape);
  if (are_within_limits && work_of(op, c, outputs) > max_work)
    fail("the case is above the limit of about {} multiply-adds", 4 * max_work);
}

}  // namespace shapefuzz

// Runs an operator's shape rule and reference on a case.
#pragma once

#include <shapefuzz/real.hpp>

#include "core/signature/signature.hpp"
#include "oracles/framework/operator.hpp"

namespace shapefuzz {

// All that the oracle knows of one case.
struct OracleResult {
  // The outputs' types. There are none if the shapes or attributes are invalid.
  Buffer<TensorType> types;
  // The class of the case by its shapes alone, which is what a kernel's shape inference can know.
  Validity shape_validity;
  // The class of the case once its values count too, and the right outputs.
  Expected expected;

  const Validity& validity() const { return expected.validity; }
};

// Returns what a right kernel may compute with, if its tensors have this type.
Arithmetic arithmetic_for(DType dtype, const Declarations& declared);
// Returns what a right kernel of this operator may compute with, on a defined case.
Arithmetic arithmetic_for(const Operator& op, const Case& c, OutputTypes outputs,
                          const Declarations& declared);

// Works out what a right kernel may do with a case, allowing for what the kernel has declared. The
// case must have the operator's form. Throws Error if an output would be above the limits. Only one
// thread may call it at a time.
OracleResult run_oracle(const Operator& op, const Case& c, const Declarations& declared = {});

// Measures a case's cost: the elements that it reads and writes, and its multiply-adds.
int64_t work_of(const Operator& op, const Case& c, OutputTypes outputs);

// Throws Error if a case from outside would take the oracle minutes. It must have the operator's
// form.
inline void check_cost(const Operator& op, const Case& c) {
  constexpr int64_t max_work = int64_t{1} << 32;
  const Buffer<TensorType> outputs = op.infer(c).outputs;
  // An output that is too large is left to run_oracle, whose message says more.
  const bool are_within_limits = std::ranges::all_of(outputs, is_within_limits, &TensorType::shape);
  if (are_within_limits && work_of(op, c, outputs) > max_work)
    fail("the case is above the limit of about {} multiply-adds", 4 * max_work);
}

}  // namespace shapefuzz

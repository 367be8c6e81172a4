// Runs a built-in operator from within a user's reference, for `call.apply`.
#pragma once

#include <shapefuzz/reference.hpp>

#include "oracles/framework/formula.hpp"

namespace shapefuzz {

// Throws LeavingReference if a reference that holds `held` numbers has no room for a tensor of this
// shape.
void check_reference_size(const Shape& shape, int64_t held = 0);

struct BuiltInResults {
  Buffer<TensorType> types;
  Outputs<Real> outputs;
};

// Returns the operator's outputs, in the arithmetic that is in force. `working_type` is the float
// type of that arithmetic. Throws Error if the reference misuses the operator, and LeavingReference
// if the operator does not define the case. `before_work` is told how much work is about to be
// done.
BuiltInResults call_built_in(std::string_view name, std::span<const Elements<const Real>> operands,
                             std::span<const Setting> settings, DType working_type,
                             const std::function<void(int64_t)>& before_work = nullptr);

}  // namespace shapefuzz

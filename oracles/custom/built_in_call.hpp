// Runs a built-in operator from within a user's reference, for `call.apply`.
#pragma once

#include <shapefuzz/reference.hpp>

#include "oracles/framework/formula.hpp"

namespace shapefuzz {

// This many of a reference's numbers take 512 MiB, of the 4 GiB that a worker has.
inline constexpr int64_t max_reference_numbers = int64_t{1} << 24;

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

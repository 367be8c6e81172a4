// Widens an Arithmetic, for an operator whose kernels may be less exact than its first input's type
// suggests. Each function returns a copy, which takes effect through an ArithmeticScope.
#pragma once

#include <shapefuzz/real.hpp>

#include "core/tensor/dtypes.hpp"

namespace shapefuzz {

// A finished result. A kernel's value is right if it is what some number within `bound` of `value`
// rounds to. An infinite bound means that the element is undecided.
struct Estimate {
  double value;
  double bound;
};

// Allows every step to round to this float type, sums included.
[[nodiscard]] Arithmetic also_computing_in(Arithmetic allowed, DType dtype);

// Allows what a kernel may do on tensors of this float type. For f16, that is to compute in f32 and
// to round to f16 wherever the reference says `stored`.
[[nodiscard]] Arithmetic also_rounding_to(Arithmetic allowed, DType dtype);

// Allows any step to round to the tensors' type, if that is narrower than the arithmetic.
[[nodiscard]] Arithmetic rounding_at_every_step(Arithmetic allowed);

// Allows a sum of products to be multiplied by `factor` at any stage: on either operand, or on the
// sum. That moves the points at which it overflows and underflows.
[[nodiscard]] Arithmetic scaling_at_any_stage(Arithmetic allowed, double factor);

}  // namespace shapefuzz

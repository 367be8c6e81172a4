// What a right kernel's arithmetic may be. The oracle sets it from the tensors' type and the
// kernel's declarations, and a reference widens it where its operator allows more.
#pragma once

#include <shapefuzz/real.hpp>

#include "core/tensor/dtypes.hpp"

namespace shapefuzz {

// A right value is what one within `bound` of `value` rounds to. An infinite bound is undecided.
struct Estimate {
  double value;
  double bound;
};

// Both are called before any input is read.
// Every step may round to this float type, sums too.
void allow_computing_in(DType dtype);
// A kernel may work as it would on tensors of this float type.
void allow_rounding_to(DType dtype);

// While it lasts, a kernel may apply `factor` to a sum of products at any stage: to either operand,
// or to the sum. That moves the points at which it overflows and underflows.
class ScalingAtAnyStage {
 public:
  explicit ScalingAtAnyStage(double factor);
  ScalingAtAnyStage(const ScalingAtAnyStage&) = delete;
  ScalingAtAnyStage& operator=(const ScalingAtAnyStage&) = delete;
  ~ScalingAtAnyStage() { arithmetic = before_; }

 private:
  Arithmetic before_;
};

// `x`, undecided if it may overflow: for a result that a kernel need not reach in one step.
inline Real after_several_steps(const Real& x) { return Real::within(x.value(), x.bound()); }

// A kernel may start its sum from the bias, or round the sum to the tensors' type and then add it.
Real sum_with_bias(const Real& sum, const Real& bias);

// `a - b`, where a kernel may scale both before it subtracts.
inline Real difference_of_scaled(const Real& a, const Real& b) {
  const Real difference = a - b;
  if (!std::isfinite(difference.value())) return difference;
  const double scaling = 2 * arithmetic.roundoff * (std::fabs(a.value()) + std::fabs(b.value()));
  return Real::within(difference.value(), difference.bound() + scaling);
}

// A product that is taken in any order. The large factors are kept apart from the small ones,
// since some order overflows if the large do, and underflows if the small do.
template <class Number>
class Product {
 public:
  void operator*=(const Number& factor) {
    (factor.value() > -1 && factor.value() < 1 ? small_ : large_) *= factor;
  }
  Number result() const { return large_ * small_; }

 private:
  Number large_ = 1;
  Number small_ = 1;
};

}  // namespace shapefuzz

// Defines operations on Real that carry an allowance: extra room in the bound for the different
// ways in which right kernels reach one result. Each has the value of the plain mathematics.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include <shapefuzz/real.hpp>

#include "oracles/numbers/arithmetic.hpp"
#include "oracles/numbers/tape.hpp"

namespace shapefuzz {

// Inputs and constants.

// Whether a kernel may read this input, which is not zero, as zero.
inline bool may_be_flushed(double value) {
  return value != 0 && std::fabs(value) < arithmetic().flush_below;
}

// Returns the error of an input whose type is wider than the arithmetic, so that a kernel has to
// round it. It is 0 for an integer that fits.
double rounding_of_input(double value);

// Reads an element of an input, whose type may be wider than the arithmetic.
[[gnu::always_inline]] inline Real read_input(double value, bool is_wider) {
  const double rounding = is_wider ? rounding_of_input(value) : 0;
  return rounding == 0 ? Real::input(value) : Real::within(value, rounding);
}

// Converts an input to the float type `to`, perhaps by way of f32 or f64.
Real converted(double value, DType from, DType to);

// Makes a positive constant that the specification gives as an f32, whatever the tensors' type.
inline Real f32_constant(double value) {
  return Real::within(value,
                      value * std::max(arithmetic().roundoff, format_of(DType::f32).unit_roundoff));
}

// Allows for a kernel of f64 tensors that works out this positive factor in a few steps of f32.
Real computed_in_f32(const Real& factor);

// Open answers.

// Returns `x`, or an undecided number if `is_open` says that right kernels may disagree here.
[[gnu::always_inline]] inline Real undecided_if(bool is_open, const Real& x) {
  return is_open ? Real::undecided() : x;
}

// Whether every right kernel has a finite number here.
inline bool is_surely_finite(const Real& x) {
  return std::isfinite(x.value()) && std::isfinite(x.bound());
}

// Marks a result that a kernel need not reach in one step. If it may overflow it is undecided,
// where the result of a single step would have to be infinite. It also closes a sum: the result
// counts as one term in any later sum.
inline Real after_several_steps(const Real& x) { return x.with_bound(x.bound()); }

// Allows either of two formulas for one number. The result has the value of the first.
inline Real by_either_formula(const Real& first, const Real& second) {
  return first.with_bound(std::max(first.bound(), second.bound()));
}

// Returns `usual`, with a bound that also holds `other`, for a choice that rounding may change.
inline Real either(const Real& usual, const Real& other) {
  const double apart =
      usual.value() == other.value() ? 0 : std::fabs(usual.value() - other.value());
  const Real both = Real::within(usual.value(), apart + std::max(usual.bound(), other.bound()));
  if (!usual.is_traced() && !other.is_traced()) return both;
  return Tape::step(both, usual, slope_at_kink(), other, slope_at_kink());
}

// Sums and products.

// Multiplies two factors for a sum. Zero times a finite number is no term at all, since adding it
// rounds nothing.
[[gnu::always_inline]] inline Real product_term(const Real& a, const Real& b) {
  const auto is_zero = [](const Real& x) { return x.value() == 0 && x.bound() == 0; };
  const Real product = a * b;
  const bool is_nothing =
      product.value() == 0 && (is_zero(a) || is_zero(b)) && !product.is_undecided();
  return is_nothing ? Real().standing_for(product) : product;
}

template <class T>
T sum_of(std::span<const T> terms) {
  T sum;
  for (const T& x : terms) sum += x;
  return sum;
}

template <class T>
T sum_of_squares(std::span<const T> terms) {
  T sum;
  for (const T& x : terms) sum += product_term(x, x);
  return sum;
}

// Adds a bias to a sum. A kernel may start its sum from the bias, or round the sum to the tensors'
// type and then add it.
Real sum_with_bias(const Real& sum, const Real& bias);

// Multiplies by a factor such as Gemm's alpha, which a kernel may round to the tensors' type. BLAS
// does not read what is scaled by zero, so zero times a NaN or an infinity is undecided.
inline Real scaled_by(const Real& x, double factor) {
  if (factor == 0 && !is_surely_finite(x)) return Real::undecided();
  return factor == 1 ? x : product_term(stored(factor), x);
}

// Subtracts `b` from `a`, where a kernel may scale both first, as in `a * s - b * s`.
inline Real difference_of_scaled(const Real& a, const Real& b) {
  const Real difference = a - b;
  if (!std::isfinite(difference.value())) return difference;
  const double scaling = 2 * arithmetic().roundoff * (std::fabs(a.value()) + std::fabs(b.value()));
  return difference.with_bound(difference.bound() + scaling);
}

// Allows for a kernel that avoids overflow in a sum of squares by dividing each element by the
// largest, and multiplying back at the end. Squares of integers are then no longer exact.
Real rescaled(const Real& squares);

// Allows for a backward pass that gets a factor's slope by dividing the whole product by that
// factor. Even the slope of a single factor is then not exact.
Real with_slopes_by_division(const Real& product);

// Multiplies factors that a kernel may take in any order. The large ones are kept apart from the
// small ones, since some order overflows if the large do, and underflows if the small do.
template <class Number>
class Product {
 public:
  void operator*=(const Number& factor) {
    (factor.value() > -1 && factor.value() < 1 ? small_ : large_) *= factor;
  }
  Number result() const {
    if constexpr (std::is_same_v<Number, Real>) return with_slopes_by_division(large_ * small_);
    return large_ * small_;
  }

 private:
  Number large_ = 1;
  Number small_ = 1;
};

// Functions.

// Returns how far a monotonic function moves over the operand's interval. Unbounded if that crosses
// a pole or the edge of the function's domain.
template <class Function>
double spread(Function function, const Real& x, double value) {
  const double bound = x.bound();
  if (bound == 0 || (!std::isfinite(x.value()) && std::isfinite(bound))) return 0;
  const double below = function(x.value() - bound);
  const double above = function(x.value() + bound);
  if (std::isinf(bound) || std::isnan(below) != std::isnan(above)) return Real::unbounded;
  if (std::isnan(below)) return std::isnan(value) ? 0 : Real::unbounded;
  return below == above ? 0 : std::max(std::fabs(below - value), std::fabs(above - value));
}

// Applies a rising step function such as floor, which adds no error of its own. Its slope is 0.
template <class Function>
Real stepwise(Function function, const Real& x) {
  const double value = function(x.value());
  const double bound = spread(function, x, value);
  // An exact integer stays exact in sums and products.
  return bound == 0 && value == std::trunc(value) ? Real::input(value) : Real::within(value, bound);
}

// Converts `x` to a float type, as ONNX's Cast does. With `saturates`, a number that is out of
// range becomes the type's largest. A gradient passes through unchanged.
Real cast_to(const Real& x, DType dtype, bool saturates);

// Raises `base` to an integer power, which a kernel may do by multiplying repeatedly.
Real pow_by_multiplying(const Real& base, const Real& exponent);

// Returns the remainder of a / b with the sign of `a`. It is exact for inputs. It jumps at each
// multiple of `b`, so it is undecided for operands that have been rounded.
Real fmod(const Real& a, const Real& b);

// Returns -1, 0 or 1. Libraries give NaN or 0 for a NaN, so that is undecided.
[[gnu::always_inline]] inline Real sign(const Real& x) {
  if (std::isnan(x.value()) || x.is_undecided()) return Real::undecided();
  const bool may_cross_zero = x.value() != 0 && x.bound() > std::fabs(x.value());
  return Real::within(x.value() == 0 ? 0 : std::copysign(1, x.value()), may_cross_zero    ? 2
                                                                        : x.may_be_zero() ? 1
                                                                                          : 0);
}

// Returns `x < 0 ? if_negative : otherwise`. If a kernel's `x` may have the other sign, the bound
// holds both answers.
[[gnu::always_inline]] inline Real select_by_sign(const Real& x, const Real& if_negative,
                                                  const Real& otherwise) {
  const Real chosen = x.value() < 0 ? if_negative : otherwise;
  const bool is_at_kink = x.is_traced() && x.bound() >= std::fabs(x.value());
  if (!is_at_kink && !(x.bound() > std::fabs(x.value()))) return chosen;
  const Real& other = x.value() < 0 ? otherwise : if_negative;
  // If x is exactly 0, only the slope is in doubt.
  return x.bound() == 0 ? chosen.standing_for(either(chosen, other)) : either(chosen, other);
}

}  // namespace shapefuzz

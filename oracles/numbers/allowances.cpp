// Bounds the operations that right kernels may compute in several ways, such as casts and powers.

#include "oracles/numbers/allowances.hpp"

namespace shapefuzz {
namespace {

// Whether `x` has no error, other than that a kernel may read it as zero.
bool is_exact_input(const Real& x) { return x.bound() <= Real::input(x.value()).bound(); }

}  // namespace

double rounding_of_input(double value) {
  const double rounding = Real(value).bound();
  return rounding == 0 ? 0 : rounding + arithmetic().underflow + Real::input(value).bound();
}

Real converted(double value, DType from, DType to) {
  const double size = std::fabs(value);
  // Either side may flush, so f32's subnormals are at risk unless both sides are f64.
  const DType flushing = from == DType::f64 && to == DType::f64 ? DType::f64 : DType::f32;
  if (arithmetic().flush_below > 0 && size < format_of(flushing).smallest_normal)
    return Real::within(value, size);
  // An integer above 2^53 has already been rounded once, to make `value`.
  const double through_f64 = size > 0x1p53 ? size * 0x1p-52 : 0;
  if (is_narrow_float(to) && size < format_of(DType::f32).largest)
    return Real::within(value, std::fabs(round_to(DType::f32, value) - value) + through_f64);
  return Real::within(value, !is_float(from) && to == DType::f32 ? through_f64 : 0);
}

Real cast_to(const Real& x, DType dtype, bool saturates) {
  const bool has_specials = info_of(dtype).specials != Specials::none;
  if (std::isnan(x.value()) && !has_specials) return Real::undecided();
  const double largest = saturates || !has_specials ? format_of(dtype).largest : INFINITY;
  const auto nearest = [=](double v) { return round_to(dtype, std::clamp(v, -largest, largest)); };
  return stepwise(nearest, x).standing_for(x);
}

Real computed_in_f32(const Real& factor) {
  // This covers a root and a reciprocal, and then the two roots that Attention multiplies together.
  constexpr double roundings = 8;
  return Real::within(factor.value(),
                      roundings * format_of(DType::f32).unit_roundoff * factor.value());
}

Real sum_with_bias(const Real& sum, const Real& bias) {
  const Real total = sum + bias;
  const double rounding = stored(sum).bound() - sum.bound();
  return rounding == 0 ? total : total.with_bound(total.bound() + rounding);
}

Real with_slopes_by_division(const Real& product) {
  // The product, its product with the gradient, and the quotient are each rounded.
  return Tape::step(product, product, Real::within(1, 3 * arithmetic().roundoff));
}

Real rescaled(const Real& squares) {
  // The quotient costs two roundings, and squaring it doubles them.
  constexpr double roundings = 4;
  return squares * Real::within(1, roundings * arithmetic().roundoff);
}

Real pow_by_multiplying(const Real& base, const Real& exponent) {
  const Real power = pow(base, exponent);
  if (!std::isfinite(power.value())) return power;
  // Each factor adds a rounding.
  const double growth = std::expm1(std::fabs(exponent.value()) * arithmetic().roundoff);
  return power.with_bound(power.final_bound() + growth * std::fabs(power.value()));
}

Real fmod(const Real& a, const Real& b) {
  if (!is_exact_input(a) || b.bound() > 0) return Real::undecided();
  const Real rest = Real::input(std::fmod(a.value(), b.value()));
  if (!a.is_traced() && !b.is_traced()) return rest;
  return Tape::step(
      rest, a, 1, b,
      -stepwise([](double v) { return std::trunc(v); }, Tape::untraced(a) / Tape::untraced(b)));
}

}  // namespace shapefuzz

// Bounds the steps of a softmax that look at a whole line. The header defines peak, power and
// share.

#include "oracles/numbers/exponentials.hpp"

#include <algorithm>

namespace shapefuzz {
namespace {

// Bounds the share `value` by what it can be at most, which is `exp(x - peak)` and at most 1.
Real uncertain_share(double value, const Real& x, const Peak& peak) {
  // This is generous room for the exponential, the sum and the quotient.
  constexpr double roundings = 32;
  // A share this uncertain has no useful slope.
  reference_state.is_in_doubt |= x.is_traced();
  const Real below = stored(difference_of_scaled(x, Real::within(peak.value, peak.bound)));
  const double exponent = std::isinf(below.bound()) ? 0 : below.value() + below.bound();
  const double at_most = std::exp(std::min(exponent, 0.0)) * (1 + roundings * coarsest_roundoff());
  const double underflow = 4 * (arithmetic().underflow + arithmetic().storage_underflow);
  return Real::within(value, std::max(value, at_most - value) + underflow);
}

}  // namespace

Peak peak_of(std::span<const Real> line) {
  Real highest = -INFINITY;
  double widest = 0;
  for (const Real& x : line) {
    highest = max(highest, Tape::untraced(x));
    widest = std::max(widest, (std::isfinite(x.value()) ? std::fabs(x.value()) : 0) + x.bound());
  }
  return {highest.value(), highest.bound(), is_sum_in_range(widest, line.size())};
}

bool is_sum_in_range(double widest, std::size_t length) {
  // A kernel that scales before it subtracts may not get 0 for `max - max`, but up to this residue.
  // In an online algorithm any element may be the maximum so far, so the widest one counts.
  const double residue = 4 * arithmetic().roundoff * widest;
  // With a larger residue the greatest power may be below e^-8, which is near f16's subnormals.
  constexpr double max_residue = 8;
  constexpr double above_exp_of_max_residue = 3000;
  const double largest =
      arithmetic().storage_roundoff > 0 ? arithmetic().storage_largest : arithmetic().largest;
  const auto terms = static_cast<double>(length);
  return residue < max_residue &&
         (above_exp_of_max_residue * terms < largest || std::exp(residue) * terms < largest);
}

Real sum_of_powers(std::span<const Real> powers, const Peak& peak) {
  if (!peak.keeps_sum_in_range) return Real::undecided();
  SumOfPowers sum(std::ssize(powers));
  for (const Real& power : powers) sum += power;
  return stored(sum.result());
}

void bound_as_shares(std::span<Real> shares, std::span<const Real> line, const Peak& peak,
                     const Real& sum) {
  if (!std::isfinite(peak.value)) {
    for (std::size_t i = 0; i < line.size(); ++i)
      shares[i] = undecided_if(is_below_infinity(line[i], peak), shares[i]);
    return;
  }
  if (is_clear_of_zero(sum)) return;
  if (!peak.keeps_sum_in_range) {
    std::ranges::fill(shares, Real::undecided());
    return;
  }
  // An undecided number has lost its value, so such a sum is taken again.
  double total = sum.value();
  if (sum.is_undecided()) {
    total = 0;
    for (const Real& x : line) total += std::exp(x.value() - peak.value);
  }
  for (std::size_t i = 0; i < line.size(); ++i)
    shares[i] = uncertain_share(std::exp(line[i].value() - peak.value) / total, line[i], peak);
}

Real plus_peak(const Real& log_of_sum, const Peak& peak, std::size_t length) {
  const Real highest = Real::within(peak.value, 0);
  if (!std::isfinite(peak.value)) return highest;
  const Real result = highest + log_of_sum;
  const double size = std::fabs(peak.value) + log_of_sum.value();
  const auto roundings = static_cast<double>(length - 1);
  return result.with_bound(result.bound() + roundings * arithmetic().roundoff * size);
}

}  // namespace shapefuzz

// Narrows the bound of a weighted mean to the range of the values that it averages.

#include "oracles/numbers/weighted_mean.hpp"

#include <algorithm>
#include <cmath>

#include "oracles/numbers/exponentials.hpp"

namespace shapefuzz {

std::optional<double> drift_of_weights(std::span<const Real> weights,
                                       std::span<const Real> scores) {
  // Below this, the bounds of a row's weights together still show an error of a quarter.
  constexpr double max_uncertainty = 0.125;
  double uncertainty = 0;
  for (const Real& weight : weights) uncertainty += weight.bound();
  if (uncertainty <= max_uncertainty) return std::nullopt;

  double highest = -INFINITY;
  for (const Real& score : scores) highest = std::max(highest, score.value() + score.bound());
  // A kernel may subtract the logarithm of the whole sum, which is as large as the highest score.
  const double by_logarithm = std::expm1(4 * arithmetic().roundoff * std::fabs(highest));
  // An exponential, its sum, the quotient and the output may each be rounded or approximated, in
  // each part of a split row and again where the parts are joined.
  constexpr double coarse_steps = 8;
  // An online algorithm rescales its sum and its output, and adds to both, for each key.
  const double for_each_key =
      4 * (arithmetic().roundoff + arithmetic().underflow + arithmetic().storage_underflow);
  return by_logarithm + coarse_steps * coarsest_roundoff() +
         static_cast<double>(scores.size()) * for_each_key;
}

Real between_values(const Real& output, std::span<const Real> weights, double drift,
                    const Real* column, std::int64_t step) {
  if (output.is_undecided() || !std::isfinite(output.value()) || !(drift < 1)) return output;
  const auto keys = static_cast<double>(weights.size());
  double low = INFINITY;
  double high = -INFINITY;
  double slack = 4 * keys * (arithmetic().underflow + arithmetic().storage_underflow);
  // A value with next to no weight is left out of the range, and only adds to its slack.
  double left_out = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const Real& v = column[i * step];
    const double at_most = weights[i].value() + weights[i].bound();
    if (at_most < drift / keys) {
      left_out += at_most;
      slack += at_most * std::fabs(v.value());
    } else {
      low = std::min(low, v.value() - v.bound());
      high = std::max(high, v.value() + v.bound());
    }
  }
  slack += (drift + left_out) * std::max(std::fabs(low), std::fabs(high));
  low = std::max(low - slack, output.value() - output.bound());
  high = std::min(high + slack, output.value() + output.bound());
  return Real::within(low / 2 + high / 2, high / 2 - low / 2).standing_for(output);
}

}  // namespace shapefuzz

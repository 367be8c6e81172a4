#include "fuzzers/generate/values.hpp"

#include "fuzzers/generate/float_values.hpp"
#include "fuzzers/generate/integer_values.hpp"

namespace shapefuzz {
namespace {

// A weight for each Distribution, in the enum's order.
using Weights = std::array<int, static_cast<int>(Distribution::masked) + 1>;

constexpr Weights for_variety = {4, 18, 8, 20, 4, 6, 5, 6, 4, 3, 4, 5, 3, 2, 5, 3, 2};
// These give values that differ from element to element, so that reading a wrong one shows. A ramp
// also puts the maximum at one end.
constexpr Weights for_evidence = {5, 20, 5, 45, 0, 0, 0, 0, 0, 20, 0, 0, 0, 0, 0, 5, 0};
// Sums of small integers are exact, so a single term that is lost or doubled shows.
constexpr Weights for_evidence_of_sums = {0, 55, 30, 10, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 5, 0};

}  // namespace

Distribution draw_distribution(Choices& choose, DistributionBias bias) {
  const bool is_for_evidence = choose.purpose() == Purpose::evidence;
  Weights weights = !is_for_evidence ? for_variety
                    : bias.is_sum    ? for_evidence_of_sums
                                     : for_evidence;
  int& sparse = weights[static_cast<int>(Distribution::sparse)];
  int& masked = weights[static_cast<int>(Distribution::masked)];
  // Each table adds up to about 100, so weights of 100, 300 and 900 give a distribution about 50%,
  // 75% and 90% of the cases.
  const int emphasis = !is_for_evidence ? 100 : bias.is_bound_wide ? 900 : 300;
  if (bias.has_long_scores) masked = emphasis;
  if (bias.is_bound_wide) sparse = bias.has_long_scores ? emphasis / 4 : emphasis;
  if (bias.is_sum) masked = 0;
  return static_cast<Distribution>(choose.weighted(weights));
}

int64_t terms_of(const Tensor& tensor, const Domain& domain) {
  if (domain.terms > 0) return domain.terms;
  return tensor.rank() == 0 ? 1 : std::ranges::max(tensor.shape);
}

bool draw_values(Choices& choose, Tensor& tensor, Distribution distribution,
                 const ValueLimits& limits, const Domain& domain) {
  tensor.allocate();
  if (is_float(tensor.dtype)) {
    if (limits.reals.low > limits.reals.high) return tensor.size() == 0;
    draw_floats(choose, tensor, distribution, limits, domain);
    return true;
  }
  const IntegerRange allowed = limits.integers & range_of(tensor.dtype);
  if (limits.structure) {
    const IntegerRange defined = domain.structure ? domain.structure->range_at(0) : allowed;
    limits.structure->draw(choose, tensor, overlap_or_else(defined, allowed));
    return limits.admits(tensor);
  }
  if (allowed.empty()) return tensor.size() == 0;
  if (domain.structure) {
    domain.structure->draw(choose, tensor, allowed);
  } else if (tensor.dtype == DType::boolean) {
    draw_mask(choose, tensor, allowed);
  } else {
    draw_integers(choose, tensor, distribution, allowed, domain);
  }
  return true;
}

void draw_out_of_range_index(Choices& choose, Tensor& tensor, const ValueLimits& limits,
                             const Structure& structure) {
  const IntegerRange allowed = limits.integers & range_of(tensor.dtype);
  const int64_t position = draw_element(choose, tensor.size());
  const auto [low, high] = structure.range_at(position);
  // The last value catches a kernel that truncates an index to 32 bits before checking it.
  const int64_t index = choose.one_of<int64_t>(
      {high + 1, low - 1, allowed.high, allowed.low, high + 1000, (int64_t{1} << 32) + high});
  if (tensor.size() > 0 && allowed.contains(index) && !limits.structure)
    tensor.set_integer(position, index);
}

double draw_real(Choices& choose, RealRange range) {
  enum Where : std::uint8_t { anywhere, lowest, highest };
  const auto where = static_cast<Where>(choose.weighted({84, 8, 8}));
  if (where != anywhere) return where == lowest ? range.low : range.high;
  constexpr int64_t steps = 1 << 24;
  const double share = static_cast<double>(choose.integer(0, steps)) / steps;
  const double value = range.low * range.high > 0
                           ? range.low * std::pow(range.high / range.low, share)
                           : range.low * (1 - share) + range.high * share;
  return std::clamp(round_to(DType::f32, value), range.low, range.high);
}

bool is_simple_value(double value) {
  return std::fabs(value) <= 8 && value * 8 == std::trunc(value * 8);
}

}  // namespace shapefuzz

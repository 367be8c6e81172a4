#include "oracles/framework/stated_error.hpp"

namespace shapefuzz {
namespace {

// A transform may multiply its inputs by a few thousand, so larger magnitudes may overflow f32.
constexpr double largest_to_transform = 0x1p110;
// It may also divide them, and lose to underflow what is far below this.
constexpr double smallest_to_transform = 0x1p-100;

// Returns infinity if the tensor holds NaN.
double largest_magnitude(const Tensor& tensor) {
  double largest = 0;
  for (int64_t at = 0; at < tensor.size(); ++at)
    largest =
        std::max(largest, std::isnan(tensor.real(at)) ? INFINITY : std::fabs(tensor.real(at)));
  return largest;
}

double largest_magnitude(const ExpectedTensor& output) {
  if (output.estimates.empty()) return largest_magnitude(output.exact);
  double largest = 0;
  for (const auto [value, bound] : output.estimates)
    largest = std::max(largest, std::isnan(value) ? INFINITY : std::fabs(value) + bound);
  return largest;
}

// Returns what `norm` is a share of, for one output. It is infinite if a kernel may spread a NaN or
// an overflow to elements that the definition keeps finite.
double norm_of(const Case& c, const Expected& expected, const Expected& at_full,
               std::size_t index) {
  for (const std::optional<Tensor>& input : c.inputs) {
    if (input && is_float(input->dtype) && largest_magnitude(*input) > largest_to_transform)
      return INFINITY;
  }
  double largest = largest_magnitude(expected.outputs[index]);
  if (index < at_full.outputs.size())
    largest = std::max(largest, largest_magnitude(at_full.outputs[index]));
  return largest > largest_to_transform ? INFINITY : largest;
}

// Returns the distance between neighbouring numbers of a type, at this value.
double spacing_at(DType dtype, double value) {
  const FloatFormat format = format_of(dtype);
  const double size = std::max(std::fabs(value), format.smallest_normal);
  return std::ldexp(2 * format.unit_roundoff, std::ilogb(size));
}

void widen_floats(ExpectedTensor& output, const StatedError& error, double of_norm) {
  for (int64_t at = std::ssize(output.estimates); at < output.exact.size(); ++at)
    output.estimates.push_back({output.exact.real(at), 0});
  for (auto& [value, bound] : output.estimates) {
    bound += of_norm;
    if (std::isfinite(value))
      bound += error.ulp * spacing_at(output.exact.dtype, value) + error.rel * std::fabs(value) +
               error.abs;
  }
}

void widen_integers(ExpectedTensor& output, int64_t steps) {
  for (int64_t at = std::ssize(output.ranges); at < output.exact.size(); ++at)
    output.ranges.push_back({output.exact.integer(at), output.exact.integer(at)});
  for (IntegerRange& range : output.ranges) {
    if (__builtin_sub_overflow(range.low, steps, &range.low)) range.low = INT64_MIN;
    if (__builtin_add_overflow(range.high, steps, &range.high)) range.high = INT64_MAX;
    range = range & range_of(output.exact.dtype);
  }
}

}  // namespace

Case at_full_magnitude(Case c) {
  for (std::optional<Tensor>& input : c.inputs) {
    if (!input || !is_float(input->dtype)) continue;
    const double largest = largest_magnitude(*input);
    const double filling = largest == 0 ? 0 : std::max(largest, smallest_to_transform);
    for (int64_t at = 0; at < input->size(); ++at)
      input->set_real(at, saturated(input->dtype, filling));
  }
  return c;
}

void allow_stated_error(Expected& expected, const StatedError& error, const Case& c,
                        const Expected& at_full) {
  for (std::size_t index = 0; index < expected.outputs.size(); ++index) {
    ExpectedTensor& output = expected.outputs[index];
    if (is_float(output.exact.dtype) && error.is_for_floats())
      widen_floats(output, error,
                   error.norm > 0 ? error.norm * norm_of(c, expected, at_full, index) : 0);
    if (all_integer_types.contains(output.exact.dtype) && error.steps > 0)
      widen_integers(output, error.steps);
  }
}

}  // namespace shapefuzz

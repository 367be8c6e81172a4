#include "oracles/framework/difference_text.hpp"

#include <fmt/core.h>

namespace shapefuzz {

std::string describe_right(int64_t decided, int64_t undecided) {
  return fmt::format("{} element{} right{}", decided, decided == 1 ? "" : "s",
                     undecided == 0 ? "" : fmt::format(", {} undecided", undecided));
}

std::string describe_wrong(int64_t wrong, int64_t all) {
  return fmt::format("{} of {} {} wrong", wrong, all, wrong == 1 ? "is" : "are");
}

std::string describe_element(std::string_view name, const Shape& shape, int64_t position) {
  return std::string(name) + (shape.rank() == 0 ? "" : to_text(index_at(position, shape)));
}

std::string expected_text(const ExpectedTensor& expected, int64_t position) {
  if (!expected.ranges.empty() && expected.ranges[position].low < expected.ranges[position].high)
    return fmt::format("{} to {}", expected.ranges[position].low, expected.ranges[position].high);
  if (expected.estimates.empty()) return expected.exact.element_text(position);
  const auto [value, bound] = expected.estimates[position];
  // In f16 the nearest number can be further from the value than the bound is.
  const DType digits_of = expected.exact.dtype == DType::f64 ? DType::f64 : DType::f32;
  if (bound == 0 || !std::isfinite(round_to(expected.exact.dtype, value))) {
    return shortest_text(expected.exact.dtype, round_to(expected.exact.dtype, value));
  }
  return fmt::format("{} ± {:.2g}", shortest_text(digits_of, round_to(digits_of, value)), bound);
}

std::string describe(const Differences& differences, const Expected& expected,
                     std::span<const Tensor> actual, std::string_view name) {
  if (differences.broken_property) return "a property fails: " + *differences.broken_property;
  const Tensor& output = actual[differences.output];
  const int64_t position = differences.first_wrong;
  return fmt::format("{} is {}, expected {}; {}", describe_element(name, output.shape, position),
                     output.element_text(position),
                     expected_text(expected.outputs[differences.output], position),
                     describe_wrong(differences.wrong, output.size()));
}

}  // namespace shapefuzz

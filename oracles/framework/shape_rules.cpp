// Checks the parameters, axes and flags that many operators have, and helps to draw their cases.

#include "oracles/framework/shape_rules.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace shapefuzz {

bool all_within(const Tensor& integers, IntegerRange range) {
  return ValueLimits{.integers = range}.admits(integers);
}

Buffer<int64_t> first_axes(std::size_t count) {
  Buffer<int64_t> axes(count, 0);
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

Validity check_scalar(const Case& c, std::size_t input) {
  if (!c.has_input(input) || c.input(input).rank() == 0) return {};
  return c.input(input).size() == 1 ? out_of_contract("a scalar parameter has a rank above 0")
                                    : invalid("a scalar parameter does not hold one value");
}

Validity check_list(const Case& c, std::size_t input) {
  if (!c.has_input(input) || c.input(input).rank() == 1) return {};
  return invalid("a parameter is not a list");
}

Validity check_axes(const Case& c, std::size_t input) {
  const int rank = c.input(0).rank();
  Validity validity = check_list(c, input);
  Shape uses = Shape::filled(rank, 0);
  for (const int64_t axis : c.integers(input)) {
    if (!normalize_axis(axis, rank)) return invalid("an axis is out of range");
    if (uses[wrap(axis, rank)]++ > 0) validity = validity & out_of_contract("an axis is repeated");
  }
  return validity;
}

Domain domain_of_products(DType dtype, int64_t terms) {
  if (is_float(dtype))
    return {.decidable = RealRange{-1e15, 1e15}, .terms = terms, .is_paired = true};
  const double root =
      std::sqrt(static_cast<double>(range_of(dtype).high) / static_cast<double>(terms + 1));
  return {.defined = RealRange{-root, root}};
}

Buffer<int64_t> draw_axes(Choices& choose, int rank) {
  Buffer<int64_t> axes;
  for (int axis = 0; axis < rank; ++axis) {
    if (choose.chance(rank == 1 ? 85 : 50)) axes.push_back(choose.either_sign(axis, rank));
  }
  if (choose.chance(25)) std::reverse(axes.begin(), axes.end());
  return axes;
}

Validity check_flags(const Case& c, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    if (c.attr(name) != 0 && c.attr(name) != 1) return out_of_contract("a flag is neither 0 nor 1");
  }
  return {};
}

}  // namespace shapefuzz

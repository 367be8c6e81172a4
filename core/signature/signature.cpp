#include "core/signature/signature.hpp"

namespace shapefuzz {
namespace {

double real_of(const Number& number, SymbolValues symbols) {
  if (const double* real = std::get_if<double>(&number)) return *real;
  const std::optional<int64_t> value = std::get<Expression>(number).evaluate(symbols);
  return value ? static_cast<double>(*value) : NAN;
}

// Returns the smallest number of the dtype that is above `value`, or equal to it if `or_equal` is
// set.
double at_least(DType dtype, double value, bool or_equal) {
  const double nearest = round_to(dtype, value);
  return nearest > value || (or_equal && nearest == value) ? nearest : next_above(dtype, nearest);
}

}  // namespace

ValueLimits TensorSpec::limits(DType dtype, SymbolValues symbols) const {
  ValueLimits limits{.finite = finite || range};
  if (!range) return limits;
  if (is_float(dtype)) {
    const double low = real_of(range->low, symbols);
    const double high = real_of(range->high, symbols);
    const double largest = format_of(dtype).largest;
    // Adding zero turns -0 into 0.
    limits.reals = {std::max(at_least(dtype, low, true), -largest),
                    std::min(-at_least(dtype, -high, range->includes_high), largest) + 0.0};
    if (std::isnan(low) || std::isnan(high)) limits.reals = {1, 0};
    // An infinite end follows the same rule as a finite one: the low end is included, and the high
    // end only with `..=`.
    if (!finite && low == -INFINITY && high > low) limits.reals.low = low;
    if (!finite && high == INFINITY && range->includes_high && high > low) limits.reals.high = high;
    limits.excludes_nan = true;
    limits.finite = limits.reals.low != -INFINITY && limits.reals.high != INFINITY;
    return limits;
  }
  const std::optional<int64_t> low = std::get<Expression>(range->low).evaluate(symbols);
  const std::optional<int64_t> high = std::get<Expression>(range->high).evaluate(symbols);
  limits.integers = {1, 0};
  if (low && high && *high > INT64_MIN)
    limits.integers = {*low, range->includes_high ? *high : *high - 1};
  return limits;
}

std::optional<Attribute> AttributeOption::evaluate(SymbolValues symbols) const {
  if (const double* real = std::get_if<double>(&value)) return round_to(DType::f32, *real);
  if (const Name* word = std::get_if<Name>(&value)) return *word;
  if (const Expression* expression = std::get_if<Expression>(&value)) {
    const std::optional<int64_t> integer = expression->evaluate(symbols);
    return integer ? std::optional<Attribute>(*integer) : std::nullopt;
  }
  Buffer<int64_t> list;
  for (const Expression& item : std::get<std::vector<Expression>>(value)) {
    const std::optional<int64_t> integer = item.evaluate(symbols);
    if (!integer) return std::nullopt;
    list.push_back(*integer);
  }
  return list;
}

std::optional<Shape> evaluate_shape(const std::vector<Expression>& dims, SymbolValues symbols) {
  Shape shape;
  for (const Expression& expression : dims) {
    const std::optional<int64_t> dim = expression.evaluate(symbols);
    if (!dim || *dim < 0) return std::nullopt;
    shape.push_back(*dim);
  }
  return shape;
}

}  // namespace shapefuzz

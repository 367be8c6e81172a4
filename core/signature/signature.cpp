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

// A small float has so few values that each can be tried.
RealRange small_floats_between(DType dtype, double low, double high, bool includes_high) {
  RealRange range = {INFINITY, -INFINITY};
  for (unsigned bits = 0; bits < 1U << info_of(dtype).bits; ++bits) {
    const double value = float_value(dtype, bits) + 0.0;
    if (std::isfinite(value) && value >= low && (includes_high ? value <= high : value < high))
      range = {std::min(range.low, value), std::max(range.high, value)};
  }
  return range;
}

ValueLimits float_limits(const TensorSpec& spec, DType dtype, SymbolValues symbols) {
  if (!spec.range) return {.finite = spec.finite, .excludes_nan = spec.no_nan};
  const double low = real_of(spec.range->low, symbols);
  const double high = real_of(spec.range->high, symbols);
  ValueLimits limits{.reals = reals_between(dtype, low, high, spec.range->includes_high),
                     .excludes_nan = true};
  // An infinite end follows the same rule as a finite one: the low end is included, and the high
  // end only with `..=`.
  if (!spec.finite && high > low && info_of(dtype).specials == Specials::ieee) {
    if (low == -INFINITY) limits.reals.low = low;
    if (high == INFINITY && spec.range->includes_high) limits.reals.high = high;
  }
  limits.finite = limits.reals.low != -INFINITY && limits.reals.high != INFINITY;
  return limits;
}

IntegerRange integers_of(const ValueRange& range, SymbolValues symbols) {
  const std::optional<int64_t> low = std::get<Expression>(range.low).evaluate(symbols);
  const std::optional<int64_t> high = std::get<Expression>(range.high).evaluate(symbols);
  if (!low || !high || *high == INT64_MIN) return {1, 0};
  return {*low, range.includes_high ? *high : *high - 1};
}

}  // namespace

RealRange reals_between(DType dtype, double low, double high, bool includes_high) {
  if (std::isnan(low) || std::isnan(high)) return {1, 0};
  if (is_small_float(dtype)) return small_floats_between(dtype, low, high, includes_high);
  const double largest = format_of(dtype).largest;
  // Adding zero turns -0 into 0.
  return {std::max(at_least(dtype, low, true), -largest),
          std::min(-at_least(dtype, -high, includes_high), largest) + 0.0};
}

ValueLimits TensorSpec::limits(DType dtype, SymbolValues symbols) const {
  if (is_float(dtype)) return float_limits(*this, dtype, symbols);
  ValueLimits limits{.integers = range ? integers_of(*range, symbols) : IntegerRange()};
  if (offsets_total) {
    limits.structure = offsets_to(offsets_total->evaluate(symbols).value_or(-1),
                                  distinct == IndexPromises::Distinct::nowhere ? 0 : 1);
  } else if (has_structure()) {
    std::optional<int64_t> spare = filler ? filler->evaluate(symbols) : std::nullopt;
    if (spare && !range_of(dtype).contains(*spare)) spare.reset();
    limits.structure =
        indices_keeping({limits.integers & range_of(dtype), distinct, sorted, spare});
  }
  return limits;
}

std::optional<Attribute> AttributeOption::evaluate(SymbolValues symbols) const {
  if (const double* real = std::get_if<double>(&value)) return round_to(DType::f32, *real);
  if (range() != nullptr) return std::clamp(1.0, range()->low, range()->high);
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

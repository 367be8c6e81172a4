#include "core/signature/expression.hpp"

#include <algorithm>

namespace shapefuzz {
namespace {

constexpr IntegerRange no_values = {1, 0};

using Wide = __int128_t;

// Returns the smallest range that contains the values, saturated to 64 bits.
IntegerRange spanning(std::initializer_list<Wide> values) {
  const auto saturate = [](Wide value) {
    return static_cast<int64_t>(std::clamp<Wide>(value, INT64_MIN, INT64_MAX));
  };
  return {saturate(std::min(values)), saturate(std::max(values))};
}

// Returns a range that contains `a / b` or `a % b`. If the divisor may be negative, that is the
// range of all integers.
IntegerRange divide(char operation, IntegerRange a, IntegerRange b) {
  if (b.low == 0 && b.high == 0) return no_values;
  if (b.low < 0) return {};
  b.low = std::max<int64_t>(b.low, 1);
  if (operation == '/')
    return spanning({a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high});
  if (b.low == b.high && a.low >= 0 && a.low / b.low == a.high / b.low)
    return {a.low % b.low, a.high % b.low};
  return IntegerRange{std::min<int64_t>(a.low, 0), std::max<int64_t>(a.high, 0)} &
         IntegerRange{1 - b.high, b.high - 1};
}

// Whether the comparison is true for some value in `a` and some value in `b`.
bool can_compare(IntegerRange a, const Condition& condition, IntegerRange b) {
  if (a.empty() || b.empty()) return false;
  switch (condition.comparison) {
    case Comparison::equal: return !(a & b).empty();
    case Comparison::unequal: return a.low != b.high || a.high != b.low;
    case Comparison::less: return a.low < b.high;
    case Comparison::at_most: return a.low <= b.high;
    case Comparison::greater: return a.high > b.low;
    case Comparison::at_least: return a.high >= b.low;
    case Comparison::one_of:
      return std::ranges::any_of(condition.listed,
                                 [&](int64_t value) { return a.contains(value); });
  }
}

}  // namespace

Expression Expression::binary(char operation, Expression left, Expression right) {
  std::vector<Expression> operands;
  operands.push_back(std::move(left));
  operands.push_back(std::move(right));
  return Expression(operation, 0, std::move(operands));
}

std::optional<int64_t> Expression::evaluate(SymbolValues symbols) const {
  if (operation_ == '#') return value_;
  if (operation_ == 's') return symbols[value_];
  const std::optional<int64_t> a = operands_[0].evaluate(symbols);
  const std::optional<int64_t> b = operands_[1].evaluate(symbols);
  if (!a || !b) return std::nullopt;
  int64_t result = 0;
  bool failed = false;
  switch (operation_) {
    case '+': failed = __builtin_add_overflow(*a, *b, &result); break;
    case '-': failed = __builtin_sub_overflow(*a, *b, &result); break;
    case '*': failed = __builtin_mul_overflow(*a, *b, &result); break;
    default:
      failed = *b == 0 || (*a == INT64_MIN && *b == -1);
      if (!failed) result = operation_ == '/' ? *a / *b : *a % *b;
  }
  return failed ? std::nullopt : std::optional(result);
}

IntegerRange Expression::range(SymbolRanges symbols) const {
  if (operation_ == '#') return {value_, value_};
  if (operation_ == 's') return symbols[value_];
  const IntegerRange a = operands_[0].range(symbols);
  const IntegerRange b = operands_[1].range(symbols);
  if (a.empty() || b.empty()) return no_values;
  switch (operation_) {
    case '+': return spanning({Wide{a.low} + b.low, Wide{a.high} + b.high});
    case '-': return spanning({Wide{a.low} - b.high, Wide{a.high} - b.low});
    case '*':
      return spanning(
          {Wide{a.low} * b.low, Wide{a.low} * b.high, Wide{a.high} * b.low, Wide{a.high} * b.high});
    default: return divide(operation_, a, b);
  }
}

bool Expression::mentions(int symbol) const {
  return is_symbol(symbol) ||
         std::any_of(operands_.begin(), operands_.end(),
                     [&](const Expression& operand) { return operand.mentions(symbol); });
}

bool Condition::holds(SymbolValues symbols) const {
  const std::optional<int64_t> a = left.evaluate(symbols);
  const std::optional<int64_t> b = right.evaluate(symbols);
  return a && b && can_compare({*a, *a}, *this, {*b, *b});
}

bool Condition::can_hold(SymbolRanges symbols) const {
  return can_compare(left.range(symbols), *this, right.range(symbols));
}

}  // namespace shapefuzz

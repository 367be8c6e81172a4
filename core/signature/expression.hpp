// Evaluates integer expressions over a signature's symbols, such as `2 * n + 1`, and conditions
// that compare them. Both can be evaluated on single values or on intervals.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/tensor/dtypes.hpp"

namespace shapefuzz {

using std::int64_t;

// Symbols are numbered in the order that the signature first names them.
using SymbolValues = std::span<const int64_t>;
using SymbolRanges = std::span<const IntegerRange>;

class Expression {
 public:
  static Expression constant(int64_t value) { return Expression('#', value, {}); }
  static Expression symbol(int index) { return Expression('s', index, {}); }
  // `operation` is one of + - * / %, with its meaning in C++.
  static Expression binary(char operation, Expression left, Expression right);

  // Returns the value, or nothing on overflow or division by zero.
  std::optional<int64_t> evaluate(SymbolValues symbols) const;
  // Returns an interval that contains every value that the expression can take, and perhaps more.
  // If it is empty, the expression has no value.
  IntegerRange range(SymbolRanges symbols) const;

  bool mentions(int symbol) const;
  bool is_symbol(int symbol) const { return operation_ == 's' && value_ == symbol; }
  // Returns the symbol's index if the expression is nothing but a symbol.
  std::optional<int> as_symbol() const {
    return operation_ == 's' ? std::optional<int>(value_) : std::nullopt;
  }
  bool is_compound() const { return !operands_.empty(); }
  // Returns the B of `A % B`, or null for any other expression.
  const Expression* modulus() const { return operation_ == '%' ? &operands_[1] : nullptr; }

 private:
  Expression(char operation, int64_t value, std::vector<Expression> operands)
      : operation_(operation), value_(value), operands_(std::move(operands)) {}

  // This is '#' for the constant `value_`, 's' for the symbol with index `value_`, or an operator.
  char operation_;
  int64_t value_;
  std::vector<Expression> operands_;
};

enum class Comparison : std::uint8_t { equal, unequal, less, at_most, greater, at_least, one_of };

struct Condition {
  Expression left;
  Comparison comparison;
  Expression right;
  std::string text;
  std::size_t offset = 0;  // Where it starts in the signature's text.
  // For `one_of`, as in `d in 64|96|128`: the values, in rising order. `right` is then unused.
  std::vector<int64_t> listed;

  bool holds(SymbolValues symbols) const;
  // Whether the condition may hold for symbols in these ranges. False is certain, but true is not.
  bool can_hold(SymbolRanges symbols) const;
  bool mentions(int symbol) const { return left.mentions(symbol) || right.mentions(symbol); }
};

}  // namespace shapefuzz

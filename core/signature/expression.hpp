// Integer expressions over a signature's symbols, and comparisons of them.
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
  // One of + - * / %, with their meaning in C++.
  static Expression binary(char operation, Expression left, Expression right);

  // Nothing after an overflow or a division by zero.
  std::optional<int64_t> evaluate(SymbolValues symbols) const;
  // Holds every value that the expression can take. Empty if it can take none.
  IntegerRange range(SymbolRanges symbols) const;

  bool mentions(int symbol) const;
  bool is_symbol(int symbol) const { return operation_ == 's' && value_ == symbol; }
  bool is_compound() const { return !operands_.empty(); }
  // The B of `A % B`, or null.
  const Expression* modulus() const { return operation_ == '%' ? &operands_[1] : nullptr; }

 private:
  Expression(char operation, int64_t value, std::vector<Expression> operands)
      : operation_(operation), value_(value), operands_(std::move(operands)) {}

  char operation_;
  int64_t value_;
  std::vector<Expression> operands_;
};

enum class Comparison : std::uint8_t { equal, unequal, less, at_most, greater, at_least };

struct Condition {
  Expression left;
  Comparison comparison;
  Expression right;
  std::string text;
  std::size_t offset = 0;  // In the signature.

  bool holds(SymbolValues symbols) const;
  // False only if no values in those ranges meet the condition.
  bool can_hold(SymbolRanges symbols) const;
  bool mentions(int symbol) const { return left.mentions(symbol) || right.mentions(symbol); }
};

}  // namespace shapefuzz

// Values for a signature's symbols that meet its conditions.
//
// Interval arithmetic narrows each symbol to what the conditions leave open, given the symbols
// before it; that meets bounds and equalities. Divisibility becomes a step between dims. What is
// left is met by trying again.
#pragma once

#include <optional>
#include <vector>

#include "core/case/choices.hpp"
#include "core/signature/signature.hpp"

namespace shapefuzz {

class SymbolSpace {
 public:
  // Throws SignatureError if the conditions plainly contradict each other.
  explicit SymbolSpace(const Signature& signature);

  std::optional<Buffer<int64_t>> draw(Choices& choose) const;

  // The values nearest to those wanted, rounding up. A symbol that an equality defines follows
  // the others.
  std::optional<Buffer<int64_t>> nearest(SymbolValues wanted) const;

  // Values that also meet `equations`, which tie expressions to the dims of a given case.
  std::optional<Buffer<int64_t>> solve(const std::vector<Condition>& equations) const;

  // What the conditions allow a symbol to be, whatever the others are.
  DimRange range_of(int symbol) const {
    return std::ranges::find(steps_, symbol, &Step::symbol)->alone;
  }

  // The first condition that these values break, or null.
  const Condition* broken_by(SymbolValues values) const;

 private:
  struct Step {
    int symbol = 0;
    // What the conditions on this symbol alone allow.
    DimRange alone;
    // Conditions on this symbol and others.
    std::vector<Condition> shared;
    // Conditions whose symbols all have values once this one has.
    std::vector<Condition> completed;
  };

  std::optional<Buffer<int64_t>> attempt(Choices& choose) const;

  std::vector<Condition> conditions_;
  Buffer<IntegerRange> ranges_;
  std::vector<Step> steps_;
};

}  // namespace shapefuzz

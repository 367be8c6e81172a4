// Finds values for a signature's symbols that meet its conditions.
//
// Symbols are drawn one at a time. Interval arithmetic narrows each symbol's range, given the
// values before it, which satisfies inequalities and equalities. A divisibility condition becomes a
// step between dims. Any other condition is met by drawing again.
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

  // Draws a value for each symbol. Returns nothing if repeated attempts all break a condition.
  std::optional<Buffer<int64_t>> draw(Choices& choose) const;

  // Returns the allowed values nearest to `wanted`, rounding up, or nothing if it finds none. A
  // symbol that an equality defines is computed from the others.
  std::optional<Buffer<int64_t>> nearest(SymbolValues wanted) const;

  // Returns values that meet `equations`, which tie expressions to the dims of a given case, or
  // nothing if it finds none. They also meet the signature's conditions if that is possible, which
  // broken_by() tells.
  std::optional<Buffer<int64_t>> solve(const std::vector<Condition>& equations) const;

  // Returns the range that the conditions allow a symbol before any other symbol is chosen.
  DimRange range_of(int symbol) const {
    return std::ranges::find(steps_, symbol, &Step::symbol)->alone;
  }

  // Returns the values that the signature lists for a symbol, or none if it may have others.
  std::span<const int64_t> listed_for(int symbol) const {
    return std::ranges::find(steps_, symbol, &Step::symbol)->listed;
  }

  // Returns how many symbols are drawn before this one.
  std::size_t turn_of(int symbol) const {
    return std::ranges::find(steps_, symbol, &Step::symbol) - steps_.begin();
  }

  // Returns the first condition that these values break, or null.
  const Condition* broken_by(SymbolValues values) const;

 private:
  // What is needed to draw one symbol. `steps_` has these in the order of drawing.
  struct Step {
    int symbol = 0;
    // What the conditions on this symbol alone allow.
    DimRange alone;
    // The values that a condition such as `d in 64|96|128` lists. It is empty if there is none.
    std::vector<int64_t> listed;
    // Whether the symbol is only in attributes.
    bool is_setting = false;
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

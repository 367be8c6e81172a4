// A region of cases, in the user's own terms: "cols > 32 and cols % 8 != 0".
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace shapefuzz {

using std::int64_t;

// A test of one feature of a case. fuzzers/regions/features.hpp says what the features are.
struct Clause {
  enum class Test : std::uint8_t { equal, unequal, at_least, at_most };

  // The feature's key, such as "cols" or "has_nan(x)".
  std::string feature;
  Test test = Test::equal;
  int64_t value = 0;
  // If not 0, what is tested is the remainder of the feature by this.
  int64_t modulus = 0;
  // For people. Nothing is decided from it.
  std::string text;
  // For a feature that has named values, such as a dtype: the name that `value` stands for. Files
  // keep the name, since the numbering may change.
  std::string category;

  bool holds_for(int64_t feature_value) const {
    const int64_t tested = modulus == 0 ? feature_value : feature_value % modulus;
    switch (test) {
      case Test::equal: return tested == value;
      case Test::unequal: return tested != value;
      case Test::at_least: return tested >= value;
      case Test::at_most: return tested <= value;
    }
  }
  bool operator==(const Clause& other) const {
    return feature == other.feature && test == other.test && modulus == other.modulus &&
           category == other.category && (!category.empty() || value == other.value);
  }
};

struct Rule {
  // A case is inside if it meets every clause of one of these.
  std::vector<std::vector<Clause>> alternatives;

  static Rule always() { return {{{}}}; }

  bool is_always() const { return !alternatives.empty() && alternatives.front().empty(); }
  std::string text() const;
  bool operator==(const Rule&) const = default;
};

// How a rule fared on cases that it was not learnt from.
struct RuleCheck {
  int inside = 0;
  int failing_inside = 0;
  int outside = 0;
  int failing_outside = 0;

  // Whether the rule alone decides which cases fail, as far as enough of them could show.
  bool is_exact() const { return inside >= 5 && failing_inside == inside && failing_outside == 0; }
  // Some passing cases are to be expected: a wrong kernel is right on zeros, say.
  bool mostly_fails() const { return failing_inside >= 0.8 * inside; }
};

}  // namespace shapefuzz

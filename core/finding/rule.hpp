// Defines a rule, which describes a region of cases in the user's own terms. An example is
// "cols > 32 and cols % 8 != 0".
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
  // If this is not 0, the test applies to `feature % modulus`.
  int64_t modulus = 0;
  // The clause as reports show it. It plays no part in testing or comparing clauses.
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
  // A case is inside the rule if it meets every clause of at least one alternative.
  std::vector<std::vector<Clause>> alternatives;

  static Rule always() { return {{{}}}; }

  bool is_always() const { return !alternatives.empty() && alternatives.front().empty(); }
  std::string text() const;
  bool operator==(const Rule&) const = default;
};

// Counts the cases, and the failures among them, that were run to check a rule after it was learnt.
struct RuleCheck {
  static constexpr int min_inside_for_exact = 5;
  // Below this share, a report says "fails only when" instead of "fails when".
  static constexpr double min_share_for_mostly = 0.8;

  int inside = 0;
  int failing_inside = 0;
  int outside = 0;
  int failing_outside = 0;

  // Whether every case inside failed and none outside did, with enough inside for that to mean
  // something.
  bool is_exact() const {
    return inside >= min_inside_for_exact && failing_inside == inside && failing_outside == 0;
  }
  // Whether most cases inside failed. Some passes are expected, since a wrong kernel may still be
  // right on zeros, for example.
  bool mostly_fails() const { return failing_inside >= min_share_for_mostly * inside; }
};

}  // namespace shapefuzz

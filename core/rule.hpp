// A region of cases, in the user's own terms: "cols > 32 and cols % 8 != 0".
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace shapefuzz {

using std::int64_t;

// A test of one trait of a case. fuzzers/traits.hpp says what the traits are.
struct Clause {
  enum class Test : std::uint8_t {
    equal,
    unequal,
    at_least,
    at_most,
    multiple_of,
    not_multiple_of
  };

  std::string trait;
  Test test = Test::equal;
  int64_t value = 0;
  std::string text;

  bool holds_for(int64_t trait_value) const;
  bool operator==(const Clause&) const = default;
};

struct Rule {
  // A case is inside if it meets every clause of one of these.
  std::vector<std::vector<Clause>> alternatives;

  std::string text() const;
  bool operator==(const Rule&) const = default;
};

}  // namespace shapefuzz

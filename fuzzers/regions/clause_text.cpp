// A clause about a trait, in the words that a rule shows.

#include "fuzzers/regions/features.hpp"
#include "fuzzers/regions/reals.hpp"

namespace shapefuzz {
namespace {

using Scale = Trait::Scale;

std::string text_of(const Trait& trait, Clause::Test test, int64_t value, int64_t modulus) {
  using enum Clause::Test;
  if (trait.scale == Scale::flag)
    return (test == equal) == (value == 1) ? trait.name : trait.words[0];
  if (trait.scale == Scale::category)
    return fmt::format("{} is {}{}", trait.name, test == equal ? "" : "not ", trait.words[value]);
  if (trait.scale == Scale::real && !trait.words.empty())
    return fmt::format(fmt::runtime(trait.words[test == at_least ? 0 : 1]), real_at(value));
  if (trait.scale == Scale::real)
    return fmt::format("{} {} {}", trait.name, test == at_least ? ">=" : "<=", real_at(value));

  // "cols > 32" says more than "cols >= 33": an odd threshold is given from its other side.
  const bool is_strict =
      (test == at_least || test == at_most) && value % 2 != 0 && trait.scale != Scale::amount;
  const char* sign = test == equal      ? "=="
                     : test == unequal  ? "!="
                     : test == at_least ? (is_strict ? ">" : ">=")
                                        : (is_strict ? "<" : "<=");
  if (trait.scale == Scale::difference)
    return fmt::format("{} {} {}", trait.words[0], sign, trait.words[1]);
  if (trait.scale == Scale::amount)
    return fmt::format("{} {} {:.7g}", trait.name, sign, static_cast<double>(value));
  const int64_t shown = !is_strict ? value : test == at_least ? value - 1 : value + 1;
  return fmt::format("{}{} {} {}", trait.name, modulus == 0 ? "" : fmt::format(" % {}", modulus),
                     sign, shown);
}

}  // namespace

Clause Trait::clause(Clause::Test test, int64_t value, int64_t modulus) const {
  return {name, test, value, modulus, text_of(*this, test, value, modulus)};
}

}  // namespace shapefuzz

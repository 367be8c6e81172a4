// Builds a clause about a feature, with the text that reports show for it.

#include <bit>

#include "fuzzers/regions/features.hpp"
#include "fuzzers/regions/reals.hpp"

namespace shapefuzz {
namespace {

using Scale = Feature::Scale;

std::string text_of(const Feature& feature, Clause::Test test, int64_t value, int64_t modulus) {
  using enum Clause::Test;
  if (feature.scale == Scale::flag) return feature.words[(test == equal) == (value == 1) ? 0 : 1];
  if (feature.scale == Scale::category)
    return fmt::format("{} is {}{}", feature.key, test == equal ? "" : "not ",
                       feature.words[value]);
  if (feature.scale == Scale::real && !feature.words.empty())
    return fmt::format(fmt::runtime(feature.words[test == at_least ? 0 : 1]), real_at(value));
  if (feature.scale == Scale::count && !feature.words.empty() &&
      (test == at_least || test == at_most))
    return fmt::format(fmt::runtime(feature.words[test == at_least ? 0 : 1]), value);
  if (feature.scale == Scale::real)
    return fmt::format("{} {} {}", feature.key, test == at_least ? ">=" : "<=", real_at(value));

  // "cols > 32" says more than "cols >= 33", so an odd threshold is shown as a strict comparison
  // with its even neighbour.
  const bool is_strict =
      (test == at_least || test == at_most) && value % 2 != 0 && feature.scale != Scale::amount;
  const char* sign = test == equal      ? "=="
                     : test == unequal  ? "!="
                     : test == at_least ? (is_strict ? ">" : ">=")
                                        : (is_strict ? "<" : "<=");
  if (feature.scale == Scale::difference)
    return fmt::format("{} {} {}", feature.words[0], sign, feature.words[1]);
  if (feature.scale == Scale::amount)
    return fmt::format("{} {} {:.7g}", feature.key, sign, static_cast<double>(value));
  const int64_t shown = !is_strict ? value : test == at_least ? value - 1 : value + 1;
  // Nobody reads a number this long, but a power of two is known at once.
  if (const auto bits = static_cast<std::uint64_t>(shown);
      shown > 4 * max_elements && std::has_single_bit(bits))
    return fmt::format("{} {} 2^{}", feature.key, sign, std::countr_zero(bits));
  return fmt::format("{}{} {} {}", feature.key, modulus == 0 ? "" : fmt::format(" % {}", modulus),
                     sign, shown);
}

}  // namespace

Clause Feature::clause(Clause::Test test, int64_t value, int64_t modulus) const {
  return {key,
          test,
          value,
          modulus,
          text_of(*this, test, value, modulus),
          scale == Scale::category ? words[value] : ""};
}

}  // namespace shapefuzz

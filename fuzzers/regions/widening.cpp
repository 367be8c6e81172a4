#include "fuzzers/regions/widening.hpp"

#include "fuzzers/regions/band.hpp"
#include "fuzzers/regions/region.hpp"
#include "support/base/ordinal.hpp"

namespace shapefuzz {
namespace {

using enum Clause::Test;
using Scale = Trait::Scale;

constexpr int margin = 2;

bool is_threshold(const Trait& trait, const Clause& clause) {
  return (clause.test == at_least || clause.test == at_most) && clause.modulus == 0 &&
         (trait.scale == Scale::size || trait.scale == Scale::amount || trait.scale == Scale::real);
}

// The threshold, moved by the margin towards the cases that it leaves out.
Clause with_margin(const Trait& trait, const Clause& clause) {
  const bool grows = (clause.test == at_most) == (clause.value > 0);
  if (trait.scale == Scale::real) {
    const double moved = real_at(clause.value) * (grows ? margin : 1.0 / margin);
    return trait.clause(clause.test, std::isfinite(moved) ? ordinal_of(moved) : clause.value);
  }
  // A limit of 0, 1 or 2 is about an empty or a single thing, and is no estimate.
  if (std::abs(clause.value) <= 2 || std::abs(clause.value) > INT64_MAX / margin) return clause;
  return trait.clause(clause.test, grows ? clause.value * margin : clause.value / margin);
}

// An alternative with no clauses holds every case.
Rule simplified(Rule rule) {
  return std::ranges::any_of(rule.alternatives, &std::vector<Clause>::empty) ? Rule::always()
                                                                             : rule;
}

}  // namespace

Rule widened_to_hold(Rule rule, const std::vector<Trait>& traits, std::span<const int64_t> values) {
  if (rule.alternatives.empty()) return Rule::always();
  const auto index_of = [&](const Clause& clause) {
    return std::ranges::find(traits, clause.trait, &Trait::name) - traits.begin();
  };
  const auto is_broken = [&](const Clause& clause) {
    return !meets(clause, values[index_of(clause)]);
  };
  std::vector<Clause>& nearest =
      *std::ranges::min_element(rule.alternatives, {}, [&](const std::vector<Clause>& clauses) {
        return std::ranges::count_if(clauses, is_broken);
      });
  // A threshold that is far out was not the condition, and goes like any other broken clause.
  constexpr int most_moves = 3;
  for (Clause& clause : nearest) {
    const Trait& trait = traits[index_of(clause)];
    for (int moves = 0; moves < most_moves && is_broken(clause) && is_threshold(trait, clause);
         ++moves)
      clause = with_margin(trait, clause);
  }
  std::erase_if(nearest, is_broken);
  return simplified(std::move(rule));
}

Rule with_margins(Rule rule, const std::vector<Trait>& traits, bool is_exact) {
  for (std::vector<Clause>& clauses : rule.alternatives) {
    for (Clause& clause : clauses) {
      if (const std::optional<Trait> wider = band_named(traits, clause.trait, margin)) {
        if (clause.holds_for(1)) clause = wider->clause(clause.test, clause.value);
        continue;
      }
      const std::optional<Trait> trait = trait_named(traits, clause.trait);
      if (trait && is_threshold(*trait, clause) && (!is_exact || trait->scale == Scale::real))
        clause = with_margin(*trait, clause);
    }
  }
  return rule;
}

}  // namespace shapefuzz

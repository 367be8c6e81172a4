#include "fuzzers/regions/widening.hpp"

#include "fuzzers/regions/band.hpp"
#include "fuzzers/regions/region.hpp"
#include "support/base/ordinal.hpp"

namespace shapefuzz {
namespace {

using enum Clause::Test;
using Scale = Feature::Scale;

constexpr int margin = 2;

bool is_threshold(const Feature& feature, const Clause& clause) {
  return (clause.test == at_least || clause.test == at_most) && clause.modulus == 0 &&
         (feature.scale == Scale::size || feature.scale == Scale::amount ||
          feature.scale == Scale::real);
}

// Moves a threshold by the factor `margin`, in the direction that admits more cases.
Clause with_margin(const Feature& feature, const Clause& clause) {
  const bool grows = (clause.test == at_most) == (clause.value > 0);
  if (feature.scale == Scale::real) {
    const double moved = real_at(clause.value) * (grows ? margin : 1.0 / margin);
    return feature.clause(clause.test, std::isfinite(moved) ? ordinal_of(moved) : clause.value);
  }
  // A threshold of 0, 1 or 2 separates empty or single from many, and is not an estimate.
  if (std::abs(clause.value) <= 2 || std::abs(clause.value) > INT64_MAX / margin) return clause;
  return feature.clause(clause.test, grows ? clause.value * margin : clause.value / margin);
}

// Returns "always" if an alternative has no clauses left, since that one contains every case.
Rule simplified(Rule rule) {
  return std::ranges::any_of(rule.alternatives, &std::vector<Clause>::empty) ? Rule::always()
                                                                             : rule;
}

}  // namespace

Rule widened_to_hold(Rule rule, const std::vector<Feature>& features,
                     std::span<const int64_t> values) {
  if (rule.alternatives.empty()) return Rule::always();
  const auto index_of = [&](const Clause& clause) {
    const auto feature = std::ranges::find(features, clause.feature, &Feature::key);
    SHAPEFUZZ_ASSERT(feature != features.end());
    return feature - features.begin();
  };
  const auto is_broken = [&](const Clause& clause) {
    return !meets(clause, values[index_of(clause)]);
  };
  std::vector<Clause>& nearest =
      *std::ranges::min_element(rule.alternatives, {}, [&](const std::vector<Clause>& clauses) {
        return std::ranges::count_if(clauses, is_broken);
      });
  // A threshold that is still broken after this many moves was not the real condition, and is
  // dropped like any other broken clause.
  constexpr int max_moves = 3;
  for (Clause& clause : nearest) {
    const Feature& feature = features[index_of(clause)];
    for (int moves = 0; moves < max_moves && is_broken(clause) && is_threshold(feature, clause);
         ++moves)
      clause = with_margin(feature, clause);
  }
  std::erase_if(nearest, is_broken);
  return simplified(std::move(rule));
}

Rule with_margins(Rule rule, const std::vector<Feature>& features, bool is_exact) {
  for (std::vector<Clause>& clauses : rule.alternatives) {
    for (Clause& clause : clauses) {
      if (const std::optional<Feature> wider = band_from_key(features, clause.feature, margin)) {
        if (clause.holds_for(1)) clause = wider->clause(clause.test, clause.value);
        continue;
      }
      const std::optional<Feature> feature = find_feature(features, clause.feature);
      if (feature && is_threshold(*feature, clause) && (!is_exact || feature->scale == Scale::real))
        clause = with_margin(*feature, clause);
    }
  }
  return rule;
}

}  // namespace shapefuzz

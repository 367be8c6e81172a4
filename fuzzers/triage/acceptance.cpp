#include "fuzzers/triage/acceptance.hpp"

#include "fuzzers/matching/matching.hpp"

namespace shapefuzz {
namespace {

// The largest error that a new seed draws is seldom this far above the largest of the last run.
constexpr double error_margin = 16;
// With fewer failures than this, the largest error so far says little.
constexpr int64_t enough_repeats = 30;

// Returns the region to accept for a symptom. A crash site or a reason already says much about the
// cause, so for those the region keeps only the clauses that are well supported.
Rule region_of(const Contract& contract, const TriagedFailure& symptom) {
  const Failure& failure = symptom.finding.failure;
  const bool is_exact = symptom.mapper.check().is_exact();
  Rule region = symptom.mapper.region();
  if (!identifies_cause(failure) && !is_fatal(failure.kind))
    return symptom.mapper.depends_on_data() && !symptom.finding.rule ? symptom.mapper.switches()
                                                                     : region;
  // Where shapes are written [...], a rule can speak of only some of the dims.
  if (contract.signature().has_free_shapes() && !is_exact) return Rule::always();

  const std::vector<Feature> features = features_of(contract);
  for (std::vector<Clause>& clauses : region.alternatives) {
    std::erase_if(clauses, [&](const Clause& clause) {
      // Conditions on values are not probed from both sides as sizes are, and a few samples fit
      // many remainders by chance.
      const std::optional<Feature> feature = find_feature(features, clause.feature);
      return (feature && feature->reads_values_of >= 0) || (!is_exact && clause.modulus != 0);
    });
    if (clauses.empty()) return Rule::always();
  }
  return region;
}

}  // namespace

std::vector<Scope> scopes_to_accept(const Contract& contract, const TriagedFailure& symptom,
                                    int64_t repeats) {
  Scope scope{symptom.finding.failure, region_of(contract, symptom)};
  scope.symptom.log.clear();
  if (!is_about_outputs(scope.symptom.kind)) return {scope};

  const double min_error = repeats >= enough_repeats ? 0
                           : is_minor(scope.symptom) ? min_severe_error
                                                     : 1;
  scope.symptom.error = std::clamp(error_margin * symptom.largest_error, min_error, 1.0);
  if (scope.symptom.kind != FailureKind::precision || is_minor(symptom.finding.failure) ||
      scope.region.is_always() || symptom.mapper.check().is_exact())
    return {scope};
  // A severe loss of precision usually comes with minor ones far outside its region, so those are
  // accepted on every case.
  return {scope, {.symptom = {.kind = FailureKind::precision, .error = min_severe_error}}};
}

}  // namespace shapefuzz

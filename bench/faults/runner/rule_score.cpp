#include "bench/faults/runner/rule_score.hpp"

#include "fuzzers/generate/generate.hpp"
#include "fuzzers/regions/features.hpp"
#include "fuzzers/regions/plain_data.hpp"
#include "fuzzers/regions/region.hpp"
#include "fuzzers/supervisor/remote_runner.hpp"

namespace shapefuzz::bench {
namespace {

// The search's four smallest size classes, which have nearly all of its cases.
constexpr std::array<int64_t, 4> volumes = {16, 128, 1024, 8192};
// The search for a rule numbers its random fills from 0. Starting far above those scores the rule
// on values that it was not fitted to.
constexpr int first_unseen_fill = 1000;
// Some generated cases cannot be scored. This bounds the loop if few or none can.
constexpr int max_tries_per_case = 10;
constexpr std::size_t max_mistakes = 4;

// Returns whether the rule depends on the values of a data input, so that refilling that input
// could move the case out of the rule.
bool depends_on_data_values(const Contract& contract, const std::vector<Feature>& features,
                            const Rule& rule, const Case& c) {
  for (const std::vector<Clause>& clauses : rule.alternatives) {
    for (const Clause& clause : clauses) {
      const int input = find_feature(features, clause.feature)->reads_values_of;
      if (input >= 0 && is_data(contract, c, input)) return true;
    }
  }
  return false;
}

// Returns whether the verdict can be scored. A pass says nothing if the oracle could check no
// element of the output.
bool can_be_scored(const Verdict& verdict) {
  return verdict.has_failed() || (verdict.outcome == Outcome::passed && verdict.decided > 0);
}

}  // namespace

RuleScore score_rule(const WorkerConfig& config, const Target& target, const Rule& rule,
                     std::uint64_t seed, int cases) {
  const Contract& contract = *target.contract;
  const std::vector<Feature> features = features_of(contract);
  const Region region(rule, features);
  RemoteRunner runner(config, target);
  const auto run_case = [&](const Case& c) {
    return runner.run_case(c, {.with_short_timeout = true});
  };

  Random random(combine(seed, stable_hash("fresh cases")));
  RuleScore score;
  for (int tries = 0; score.cases() < cases && tries < max_tries_per_case * cases; ++tries) {
    const std::optional<Case> c = random_case(contract, random, volumes[tries % volumes.size()]);
    if (!c) continue;
    const Verdict verdict = run_case(*c);
    if (!can_be_scored(verdict)) continue;

    const bool is_inside = region.contains(*c);
    bool fails = verdict.has_failed();
    if (fails == is_inside) ++score.right_at_first;
    if (is_inside && !depends_on_data_values(contract, features, rule, *c)) {
      for (int fill = 0; fill < plain_data_sets && !fails; ++fill)
        fails = run_case(with_plain_data(contract, *c, fill)).has_failed();
      for (int fill = 0; fill < normal_fills_for(*c) && !fails; ++fill)
        fails = run_case(with_normal_data(contract, *c, first_unseen_fill + fill)).has_failed();
    }
    ++(is_inside ? score.counts.inside : score.counts.outside);
    if (fails) ++(is_inside ? score.counts.failing_inside : score.counts.failing_outside);
    if (fails != is_inside && score.mistakes.size() < max_mistakes) score.mistakes.push_back(*c);
  }
  return score;
}

}  // namespace shapefuzz::bench

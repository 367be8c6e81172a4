#include "fuzzers/supervisor/grouping.hpp"

#include "fuzzers/triage/matching.hpp"
#include "fuzzers/shrink/shrinker.hpp"

namespace shapefuzz {
namespace {

using Aim = Survey::Aim;

bool holds_nan(const Case& c) {
  return std::ranges::any_of(c.inputs, [](const std::optional<Tensor>& input) {
    return input && holds_any(*input, [](double value) { return std::isnan(value); });
  });
}

// An access that goes astray lands outside its tensor, in another thread's element, or on a wrong
// one.
bool may_be_one_stray_access(FailureKind a, FailureKind b) {
  const auto is_stray = [](FailureKind kind) { return kind <= FailureKind::race; };
  const auto is_wrong = [](FailureKind kind) {
    return kind == FailureKind::input_changed || (is_about_outputs(kind) && gravity_of(kind) == 1);
  };
  if (a > b) std::swap(a, b);
  return (is_stray(a) && is_wrong(b)) || (a == FailureKind::memory && b == FailureKind::race);
}

bool meet_each_other(const Conclusion& a, const Rule& of_a, const Conclusion& b, const Rule& of_b) {
  return a.survey.holds(of_a, b.finding.smallest) && b.survey.holds(of_b, a.finding.smallest);
}

bool is_on_invalid_case(const Finding& finding) {
  return !finding.expected.empty() && finding.expected.back().must_refuse;
}

// An invalid case that is not refused may go on to crash in any way, or return.
bool lack_one_check(const Contract& contract, const Finding& a, const Finding& b) {
  const auto is_unrefused = [](const Finding& finding) {
    return is_on_invalid_case(finding) && (finding.failure.kind == FailureKind::accepted_invalid ||
                                           gravity_of(finding.failure.kind) == 0);
  };
  const auto flaw_of = [&](const Finding& finding) -> std::string_view {
    return contract.op().infer(finding.smallest).ruling.why;
  };
  const bool are_told_apart =
      a.failure.kind == FailureKind::accepted_invalid && b.failure.kind == a.failure.kind;
  return is_unrefused(a) && is_unrefused(b) && flaw_of(a) == flaw_of(b) && !are_told_apart;
}

// Bounds grow with size until they hide a fault, which gives its rule an upper limit that is false.
Rule without_upper_limits(Rule rule) {
  for (std::vector<Clause>& clauses : rule.alternatives)
    std::erase_if(clauses,
                  [](const Clause& clause) { return clause.test == Clause::Test::at_most; });
  return rule;
}

// Neither has a site, and both are about outputs.
bool have_one_wrong_answer(const Conclusion& earlier, const Conclusion& later) {
  if (later.is_slight && earlier.is_slight) return true;
  if (later.is_slight && earlier.finding.rule &&
      earlier.finding.failure.kind == later.finding.failure.kind &&
      earlier.survey.holds(without_upper_limits(*earlier.finding.rule), later.finding.smallest))
    return true;
  const int order =
      gravity_of(earlier.finding.failure.kind) - gravity_of(later.finding.failure.kind);
  // With no region of its own, the later is most likely a corner that the first rule missed.
  if (order == 0)
    return !later.finding.rule || later.survey.contains(earlier.finding.smallest) ||
           earlier.survey.contains(later.finding.smallest);
  const Conclusion& graver = order < 0 ? earlier : later;
  const Case& lesser = (order < 0 ? later : earlier).finding.smallest;
  // What goes wrong on some plain values goes wrong on hard ones too, but NaN has its own code.
  return (graver.finding.rule && graver.survey.contains(lesser)) ||
         (graver.survey.depends_on_data() && !holds_nan(lesser));
}

}  // namespace

bool have_one_cause(Prober& prober, Conclusion& earlier, Conclusion& later) {
  const Failure& a = earlier.finding.failure;
  const Failure& b = later.finding.failure;
  if (is_about_outputs(a.kind) && is_about_outputs(b.kind))
    return have_one_wrong_answer(earlier, later);
  if (lack_one_check(*prober.target().contract, earlier.finding, later.finding)) return true;
  if (!earlier.finding.rule || !later.finding.rule) return false;
  // A missing check and a slip on valid input are two faults, though their regions may touch.
  if (is_on_invalid_case(earlier.finding) != is_on_invalid_case(later.finding)) return false;

  if (meet_each_other(earlier, *earlier.finding.rule, later, *later.finding.rule)) {
    // One failure can hide another, so a rule may reach over the other's region without having seen
    // its own failure there. They are two causes if a rule of its own keeps either apart.
    const bool both_name_causes =
        (names_its_cause(a) && names_its_cause(b)) || later.finding.rule->is_always();
    if (!both_name_causes || is_same_symptom(a, b)) return true;
    const Rule alone = later.survey.rule_for(Aim::this_failure_alone);
    if (later.survey.holds(alone, earlier.finding.smallest) &&
        earlier.survey.holds(earlier.survey.rule_for(Aim::this_failure_alone),
                             later.finding.smallest))
      return true;
    if (!later.survey.holds(alone, earlier.finding.smallest) && alone.alternatives.size() == 1 &&
        alone.alternatives[0].size() <=
            std::max<std::size_t>(later.finding.rule->alternatives[0].size(), 1)) {
      later.survey.aim_at(Aim::this_failure_alone, later.observer(prober));
      later.state_rule();
    }
    return false;
  }
  if (!may_be_one_stray_access(a.kind, b.kind)) return false;
  const Rule around_earlier = earlier.survey.rule_for(Aim::any_failure);
  const Rule around_later = later.survey.rule_for(Aim::any_failure);
  return !around_earlier.is_always() && !around_later.is_always() &&
         meet_each_other(earlier, around_earlier, later, around_later);
}

// A slight error is no graver for showing on tame values, so the smaller case is the better one.
bool stands_better(const Conclusion& a, const Conclusion& b) {
  if (a.is_slight && b.is_slight) return bulk_of(a.finding.smallest) < bulk_of(b.finding.smallest);
  return gravity_of(a.finding.failure.kind) < gravity_of(b.finding.failure.kind);
}

}  // namespace shapefuzz

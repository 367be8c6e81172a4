#include "fuzzers/triage/grouping.hpp"

#include "fuzzers/matching/matching.hpp"
#include "fuzzers/shrink/shrinker.hpp"
#include "support/base/error.hpp"

namespace shapefuzz {
namespace {

using Aim = RegionMapper::Aim;

// A longer rule is of no help to a reader.
constexpr std::size_t max_alternatives = 3;

// Whether each failure's smallest case lies within the other's rule, as learned with this aim.
bool overlap(const TriagedFailure& a, const TriagedFailure& b, Aim aim) {
  const auto holds = [aim](const TriagedFailure& with_rule, const TriagedFailure& with_case) {
    const Rule rule = with_rule.mapper.rule_for(aim);
    // A kernel that always fails may do so for any number of reasons.
    return !(aim == Aim::any_failure && rule.is_always()) &&
           with_rule.mapper.holds(rule, with_case.finding.smallest);
  };
  return holds(a, b) && holds(b, a);
}

bool are_one_wrong_answer(const TriagedFailure& a, const TriagedFailure& b) {
  const auto holds = [](const TriagedFailure& with_rule, const TriagedFailure& with_case) {
    return with_rule.finding.rule && with_rule.mapper.contains(with_case.finding.smallest);
  };
  if (holds(a, b) || holds(b, a) || overlap(a, b, Aim::any_failure)) return true;
  if (!a.mapper.has_switches_on(b.finding.smallest) ||
      !b.mapper.has_switches_on(a.finding.smallest))
    return false;
  // Rounding errors show by luck, so they have no exact regions by which to tell them apart.
  const auto is_rounding = [](const TriagedFailure& one) {
    return one.finding.failure.kind != FailureKind::special_value &&
           (is_minor(one.finding.failure) || one.mapper.depends_on_data());
  };
  const bool are_both_sharp = a.mapper.check().is_exact() && b.mapper.check().is_exact();
  return is_rounding(a) && is_rounding(b) && !are_both_sharp;
}

bool is_on_invalid_case(const Finding& finding) {
  return !finding.expected.empty() && finding.expected.back().must_refuse;
}

// Whether two failures on invalid cases come from the same missing check. A kernel that does not
// refuse an invalid case may crash in any way, or return, so the symptoms need not match.
bool share_missing_check(const Contract& contract, const Finding& a, const Finding& b) {
  const auto flaw_of = [&](const Finding& finding) -> std::string_view {
    return contract.op().infer(finding.smallest).validity.why;
  };
  return (is_fatal(a.failure.kind) || is_fatal(b.failure.kind)) && flaw_of(a) == flaw_of(b);
}

// Whether one wrong index could cause both kinds. It may land outside its tensor (memory), in
// another thread's element (race), or on the wrong element (a wrong output or a changed input).
bool may_be_one_stray_access(FailureKind a, FailureKind b) {
  if (a > b) std::swap(a, b);
  const bool is_wrong =
      b == FailureKind::input_changed || (is_about_outputs(b) && hardness_of(b) == 0);
  return (a <= FailureKind::race && is_wrong) ||
         (a == FailureKind::memory && b == FailureKind::race);
}

}  // namespace

bool are_one_finding(const Contract& contract, const TriagedFailure& earlier,
                     const TriagedFailure& later) {
  const Failure& a = earlier.finding.failure;
  const Failure& b = later.finding.failure;
  if (is_about_outputs(a.kind) && is_about_outputs(b.kind))
    return are_one_wrong_answer(earlier, later);
  // A refusal ends the call before it does any harm, so it cannot show as any other kind of
  // failure.
  if ((a.kind == FailureKind::rejected_valid) != (b.kind == FailureKind::rejected_valid))
    return false;
  // A missing check and a mistake on valid input are two faults, even if their regions touch.
  const bool is_invalid = is_on_invalid_case(earlier.finding);
  if (is_invalid != is_on_invalid_case(later.finding)) return false;
  if (is_invalid && share_missing_check(contract, earlier.finding, later.finding)) return true;
  if (!earlier.finding.rule || !later.finding.rule) return false;
  // A rule may extend over cases on which the other failure struck first and hid this one. If both
  // failures identify a cause, their rules must overlap without counting those cases.
  const bool are_both_named = identifies_cause(a) && identifies_cause(b);
  const bool needs_own_failures = are_both_named || later.finding.rule->is_always();
  return overlap(earlier, later,
                 needs_own_failures ? Aim::this_failure_alone : Aim::this_failure) ||
         (may_be_one_stray_access(a.kind, b.kind) && overlap(earlier, later, Aim::any_failure));
}

void join_symptoms(Finding& finding, std::span<const TriagedFailure* const> symptoms) {
  SHAPEFUZZ_ASSERT(!symptoms.empty());
  const TriagedFailure& head = *symptoms.front();
  for (const TriagedFailure* symptom : symptoms.subspan(1)) {
    const Finding& other = symptom->finding;
    finding.cpu_seconds_to_find = std::min(finding.cpu_seconds_to_find, other.cpu_seconds_to_find);
    const auto is_listed = [&](const Failure& listed) {
      return listed.kind == other.failure.kind && is_same_symptom(listed, other.failure) &&
             is_minor(listed) == is_minor(other.failure);
    };
    if (!is_listed(finding.failure) && std::ranges::none_of(finding.also, is_listed))
      finding.also.push_back(other.failure);

    if (!finding.rule || symptom->mapper.are_failures_in(*finding.rule)) continue;
    if (other.rule && head.mapper.are_failures_in(*other.rule) &&
        finding.rule == head.finding.rule) {
      finding.rule = other.rule;
      finding.rule_check = other.rule_check;
    } else if (other.rule && !other.rule->is_always() &&
               finding.rule->alternatives.size() + other.rule->alternatives.size() <=
                   max_alternatives) {
      std::ranges::copy(other.rule->alternatives, std::back_inserter(finding.rule->alternatives));
      finding.rule_check.inside += other.rule_check.inside;
      finding.rule_check.failing_inside += other.rule_check.failing_inside;
      finding.rule_check.outside = std::min(finding.rule_check.outside, other.rule_check.outside);
    } else {
      finding.rule.reset();
    }
  }
}

bool is_more_severe(const TriagedFailure& a, const TriagedFailure& b) {
  // A minor error is no more severe for showing on simple values, so the smaller case is preferred.
  if (is_minor(a.finding.failure) && is_minor(b.finding.failure))
    return size_key_of(a.finding.smallest) < size_key_of(b.finding.smallest);
  const auto rank_of = [](const Failure& failure) {
    return std::tuple(!is_fatal(failure.kind), is_minor(failure), hardness_of(failure.kind));
  };
  return rank_of(a.finding.failure) < rank_of(b.finding.failure);
}

}  // namespace shapefuzz

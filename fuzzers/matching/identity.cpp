#include "fuzzers/matching/identity.hpp"

#include <set>

#include "oracles/contract/admission.hpp"

namespace shapefuzz {
namespace {

bool have_one_id_and_symptom(const Finding& a, const Finding& b) {
  return a.id == b.id && a.target == b.target && is_same_symptom(a.failure, b.failure);
}

bool is_same_scope(const Scope& a, const Scope& b) {
  return a.symptom.kind == b.symptom.kind && is_same_symptom(a.symptom, b.symptom) &&
         a.symptom.error == b.symptom.error && a.region == b.region &&
         a.is_whole_kind == b.is_whole_kind;
}

}  // namespace

Comparable::Comparable(const Finding& source, const Contract* contract,
                       const std::vector<Feature>& features)
    : finding(&source), matchers(matchers_of(source, features)) {
  Case c = source.smallest;
  if (contract != nullptr && !c.op.empty() && !find_violation_in_saved(*contract, c))
    admitted = std::move(c);
}

bool is_same_finding(const Comparable& later, const Comparable& earlier) {
  const Failure& failure = later.finding->failure;
  if (later.finding->target != earlier.finding->target) return false;
  if (!later.admitted || earlier.matchers.empty())
    return have_one_id_and_symptom(*later.finding, *earlier.finding);
  return any_covers(earlier.matchers, failure, *later.admitted);
}

void keep_as_accepted(Finding& met, const Finding& accepted) {
  met.id = accepted.id;
  met.is_known = true;
  met.also = accepted.also;
  met.rule = accepted.rule;
  met.rule_check = accepted.rule_check;
  met.scopes = accepted.scopes;
  met.baseline = accepted.baseline;
  met.why_accepted = accepted.why_accepted;
  met.times_fixed = accepted.times_fixed;
}

std::string numbered_id(const std::string& stem, int number) {
  return fmt::format("{}-{}", stem, number);
}

Finding& add_accepted(std::vector<Finding>& all, Finding finding) {
  finding.is_known = true;
  finding.is_regressed = false;
  const std::string stem = finding.id;
  for (int number = 2;; finding.id = numbered_id(stem, number++)) {
    const auto same_id = std::ranges::find(all, finding.id, &Finding::id);
    if (same_id == all.end()) return all.emplace_back(std::move(finding));
    if (!have_one_id_and_symptom(*same_id, finding)) continue;
    // A finding that came back after a fix counts as a new fault, so the later record replaces the
    // earlier one and is not combined with it.
    if (finding.times_fixed > same_id->times_fixed) *same_id = finding;
    if (finding.times_fixed < same_id->times_fixed) return *same_id;

    for (Scope& scope : finding.scopes) {
      const auto is_same = [&](const Scope& other) { return is_same_scope(scope, other); };
      if (std::ranges::none_of(same_id->scopes, is_same))
        same_id->scopes.push_back(std::move(scope));
    }
    const std::set<std::string> kept(same_id->baseline.begin(), same_id->baseline.end());
    for (std::string& entry : finding.baseline) {
      if (!kept.contains(entry)) same_id->baseline.push_back(std::move(entry));
    }
    if (!finding.why_accepted.empty()) same_id->why_accepted = finding.why_accepted;
    return *same_id;
  }
}

std::vector<Finding> earlier_findings(std::span<const RunResults> accepted,
                                      const RunResults& state) {
  std::vector<Finding> all;
  std::vector<Finding> others;
  const auto take = [&](const RunResults& file, bool is_accepted) {
    for (const auto& [name, list] : finding_lists) {
      for (const Finding& finding : file.*list) {
        if (is_accepted && !finding.is_fixed) {
          add_accepted(all, finding);
        } else {
          others.emplace_back(finding).is_known = false;
        }
      }
    }
  };
  for (const RunResults& file : accepted) take(file, true);
  take(state, false);

  // Of several records of one finding, the latest is kept. Records have no dates, so they are
  // ordered by a finding's life cycle: it is fixed, it comes back, and then it is accepted.
  const auto recency_of = [](const Finding& finding) {
    return std::tuple(finding.times_fixed, !finding.is_fixed, finding.is_known);
  };
  for (Finding& finding : others) {
    const auto same_id = std::ranges::find(all, finding.id, &Finding::id);
    if (same_id == all.end()) {
      all.push_back(std::move(finding));
    } else if (recency_of(finding) > recency_of(*same_id)) {
      *same_id = std::move(finding);
    }
  }
  return all;
}

}  // namespace shapefuzz

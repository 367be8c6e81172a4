#include "fuzzers/supervisor/casebook.hpp"

#include "fuzzers/sameness.hpp"
#include "oracles/admission.hpp"

namespace shapefuzz {
namespace {

constexpr int most_surprises = 3;
constexpr int most_rule_revisions = 40;

}  // namespace

// Then a failure of its kind cannot be told from it, and is taken for it wherever it occurs.
bool Casebook::Symptom::is_beyond_rules() const {
  return names_its_cause(finding.failure) || !finding.rule || surprises >= most_surprises;
}

void Casebook::note_repeat(Symptom& symptom, const Case& c) {
  if (symptom.survey.contains(c)) {
    ++symptom.repeats;
  } else if (++symptom.surprises <= most_rule_revisions) {
    symptom.survey.add_failure(c);
  }
}

std::optional<Finding> Casebook::file(Prober& prober, Lead lead) {
  std::vector<Symptom*> alike;
  for (Symptom& symptom : symptoms_) {
    if (!is_same_failure(symptom.finding.failure, lead.verdict.failure)) continue;
    // A plain wrong value is not to be hidden by a lesser finding that has no rule.
    const bool is_worse = is_graver(lead.verdict.failure, symptom.finding.failure);
    if (!is_worse && (symptom.is_beyond_rules() || symptom.survey.contains(lead.c))) {
      note_repeat(symptom, lead.c);
      return std::nullopt;
    }
    if (!is_worse) alike.push_back(&symptom);
  }

  lead.is_taken = [&](const Case& c) {
    return std::ranges::any_of(alike,
                               [&](const Symptom* symptom) { return symptom->survey.contains(c); });
  };
  Symptom found{investigate(prober, lead)};
  for (Symptom* symptom : alike) {
    // With no region of its own, it is most likely a corner that the first rule missed.
    if (found.finding.rule && !symptom->survey.absorb(found.survey)) continue;
    ++symptom->surprises;
    if (!found.finding.rule) symptom->survey.add_failure(lead.c);
    return std::nullopt;
  }

  const bool is_new = std::ranges::none_of(symptoms_, [&](const Symptom& symptom) {
    return !is_same_failure(symptom.finding.failure, found.finding.failure) &&
           share_a_region(symptom.finding, found.finding);
  });
  name(found.finding);
  symptoms_.push_back(std::move(found));
  return is_new ? std::optional(symptoms_.back().finding) : std::nullopt;
}

bool Casebook::meets_rule(const Case& c, const Finding& finding) const {
  const Contract& contract = *target_.contract;
  if (!finding.rule || c.op != contract.op().name) return false;
  Case bound = c;
  contract.op().check_form(bound);
  return !admit(contract, bound) && Region(*finding.rule, traits_of(contract)).contains(bound);
}

bool Casebook::share_a_region(const Finding& a, const Finding& b) const {
  return meets_rule(a.smallest, b) && meets_rule(b.smallest, a);
}

bool Casebook::is_known_as(const Finding& finding, const Finding& known) const {
  if (known.target != finding.target) return false;
  if (share_a_region(finding, known)) return true;
  // An entry that a person wrote may have no more than a target and a kind.
  if (known.failure.message.empty() && !known.failure.site)
    return known.failure.kind == finding.failure.kind;
  if (!is_same_failure(finding.failure, known.failure)) return false;
  if (names_its_cause(finding.failure)) return true;
  if (!finding.rule || !known.rule) return known.failure.kind == finding.failure.kind;
  // Rules are learnt from samples, so two runs' rules for one fault can differ at the edges.
  return known.failure.kind == finding.failure.kind && meets_rule(finding.smallest, known);
}

void Casebook::name(Finding& finding) const {
  const auto known = std::ranges::find_if(
      known_, [&](const Finding& earlier) { return is_known_as(finding, earlier); });
  finding.is_known = known != known_.end();
  if (finding.is_known) finding.id = known->id;
  const std::string stem = finding.id;
  const auto is_taken = [&](const Symptom& symptom) { return symptom.finding.id == finding.id; };
  for (int number = 2; std::ranges::any_of(symptoms_, is_taken); ++number)
    finding.id = fmt::format("{}-{}", stem, number);
}

std::vector<Steering> Casebook::steering() const {
  std::vector<Steering> all;
  for (const Symptom& symptom : symptoms_) {
    // The region is still sampled, for a fault that it hides, but less often after each repeat.
    const int64_t one_in = int64_t{symptom.finding.failure.kind == FailureKind::hang ? 4096 : 64}
                           << std::min(symptom.repeats, 30);
    all.push_back({symptom.finding.failure, symptom.survey.rule(), symptom.is_fatal ? one_in : 0,
                   symptom.is_beyond_rules()});
  }
  return all;
}

bool Casebook::has_hang() const {
  return std::ranges::any_of(symptoms_, [](const Symptom& symptom) {
    return symptom.finding.failure.kind == FailureKind::hang;
  });
}

}  // namespace shapefuzz

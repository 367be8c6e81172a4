#include "fuzzers/supervisor/finding_set.hpp"

#include "fuzzers/regions/region.hpp"
#include "fuzzers/triage/matching.hpp"
#include "fuzzers/supervisor/grouping.hpp"

namespace shapefuzz {
namespace {

using Aim = Survey::Aim;

constexpr int most_surprises = 3;
constexpr int most_refutations = 3;
constexpr int most_rule_revisions = 100;
constexpr std::size_t most_joined_alternatives = 3;
constexpr int most_investigations_per_lead = 8;
// About what a restart costs.
constexpr double first_work_between_samples = 1e6;

double share_wrong(const RuleCheck& check) {
  return (check.inside - check.failing_inside + check.failing_outside) /
         std::max(1.0, static_cast<double>(check.inside + check.outside));
}

}  // namespace

Steering Casebook::Symptom::steering() const {
  const bool is_beyond_rules = names_its_cause(finding.failure) || !finding.rule ||
                               surprises >= most_surprises || gravity_of(finding.failure.kind) > 1;
  // A fault that needs earlier calls, or luck, has no region to avoid.
  const bool has_region = is_repeatable() || repeats > 2;
  return {.failure = finding.failure,
          .region = has_region ? survey.rule() : Rule(),
          .is_ignored_everywhere = is_beyond_rules,
          .is_open_to_refuting = is_repeatable() && refutations < most_refutations};
}

Casebook::Symptom* Casebook::covering(const Lead& lead) {
  const auto found = std::ranges::find_if(symptoms_, [&](const Symptom& symptom) {
    return symptom.steering().covers(lead.verdict.failure,
                                     symptom.finding.rule && symptom.survey.contains(lead.c));
  });
  return found == symptoms_.end() ? nullptr : &*found;
}

const Finding* Casebook::known_like(const Lead& lead) const {
  const Failure& failure = lead.verdict.failure;
  const auto found = std::ranges::find_if(known_, [&](const Finding& known) {
    if (known.target != target_.name || known.smallest.op.empty() ||
        known.failure.kind != failure.kind || !is_same_failure(known.failure, failure) ||
        std::ranges::count(causes_, known.id, &Cause::id) > 0)
      return false;
    return known.rule && Region(*known.rule, traits_of(*target_.contract)).contains(lead.c);
  });
  return found == known_.end() ? nullptr : &*found;
}

void Casebook::note_repeat(Prober& prober, Symptom& symptom, const Case& c) {
  if (symptom.survey.contains(c)) {
    ++symptom.repeats;
  } else if (++symptom.surprises <= most_surprises) {
    symptom.survey.reconsider(c, {Sighting::What::failure, 1}, symptom.observer(prober));
    symptom.state_rule();
  } else if (symptom.surprises <= most_rule_revisions) {
    symptom.survey.add_failure(c);
  }
}

void Casebook::refute(Prober& prober, std::size_t index, const Case& c) {
  Symptom& symptom = symptoms_[index];
  ++symptom.refutations;
  symptom.survey.reconsider(c, {Sighting::What::pass}, symptom.observer(prober));
  symptom.state_rule();
}

void Casebook::file(Prober& prober, Lead lead, double cpu_seconds) {
  if (Symptom* symptom = covering(lead)) {
    if (symptom->is_fatal) note_repeat(prober, *symptom, lead.c);
    return;
  }
  std::deque<Lead> leads = {std::move(lead)};
  for (int followed = 0; !leads.empty() && followed < most_investigations_per_lead;
       leads.pop_front()) {
    Lead& next = leads.front();
    if (covering(next) != nullptr) continue;
    next.is_taken = [&](const Case& c) {
      return std::ranges::any_of(symptoms_, [&](const Symptom& symptom) {
        return symptom.finding.rule && symptom.steering().covers(next.verdict.failure, true) &&
               symptom.survey.contains(c);
      });
    };
    next.known = known_like(next);
    Conclusion conclusion = investigate(prober, next);
    // A side lead may owe its failure to what the survey ran before it. If not, the search will
    // meet it.
    if (followed++ > 0 && conclusion.finding.failed_replays == 0) continue;
    conclusion.finding.cpu_seconds_to_find = cpu_seconds;
    std::ranges::move(std::exchange(conclusion.side_leads, {}), std::back_inserter(leads));
    for (Case& stray : conclusion.survey.take_strays())
      leads.push_back({std::move(stray), next.verdict});
    add(prober, std::move(conclusion));
    // A lead that is still to be followed may be a graver symptom of the same cause.
    const auto is_graver_lead = [&](const Lead& other) {
      return gravity_of(other.verdict.failure.kind) <
             gravity_of(symptoms_.back().finding.failure.kind);
    };
    if (std::none_of(leads.begin() + 1, leads.end(), is_graver_lead)) announce();
  }
  announce();
}

void Casebook::add(Prober& prober, Conclusion conclusion) {
  Symptom& added = symptoms_.emplace_back(Symptom{std::move(conclusion)});
  const auto sibling = std::find_if(symptoms_.begin(), symptoms_.end() - 1, [&](Symptom& earlier) {
    return have_one_cause(prober, earlier, added);
  });
  if (&*sibling == &added) {
    added.cause = causes_.size();
    causes_.push_back(new_cause(symptoms_.size() - 1));
    return;
  }

  added.cause = sibling->cause;
  Cause& cause = causes_[added.cause];
  if (stands_better(added, symptoms_[cause.gravest])) {
    cause.gravest = symptoms_.size() - 1;
    cause.is_announced = false;
  }
  Symptom& gravest = symptoms_[cause.gravest];
  const Symptom& other = &gravest == &added ? *sibling : added;
  if (gravity_of(other.finding.failure.kind) > 1 || !gravest.is_repeatable() ||
      gravest.survey.contains(other.finding.smallest)) {
    if (is_same_symptom(sibling->finding.failure, added.finding.failure)) ++sibling->surprises;
    return;
  }
  // The cause's rule must now hold both.
  if (is_same_symptom(gravest.finding.failure, other.finding.failure)) {
    ++gravest.surprises;
    gravest.survey.reconsider(other.finding.smallest, {Sighting::What::failure},
                              gravest.observer(prober));
    gravest.state_rule();
  } else {
    draw_whole_region(prober, added.cause);
  }
}

// One region is simpler to read, but each symptom's own, taken together, may fit better.
void Casebook::draw_whole_region(Prober& prober, std::size_t cause) {
  Conclusion single = symptoms_[causes_[cause].gravest];
  Conclusion joined = single;
  single.survey.aim_at(Aim::any_failure, single.observer(prober));
  const Survey* best = &single.survey;
  if (share_wrong(best->check()) > 0) {
    Rule all;
    for (const Symptom& symptom : symptoms_) {
      if (symptom.cause == cause && symptom.finding.rule)
        std::ranges::copy(symptom.finding.rule->alternatives, std::back_inserter(all.alternatives));
    }
    const bool is_always = std::ranges::any_of(all.alternatives, &std::vector<Clause>::empty);
    if (!is_always && all.alternatives.size() <= most_joined_alternatives) {
      joined.survey.adopt(all, joined.observer(prober));
      if (share_wrong(joined.survey.check()) < share_wrong(best->check())) best = &joined.survey;
    }
  }
  if (!best->is_worth_stating()) return;
  causes_[cause].whole_rule = best->rule();
  causes_[cause].whole_check = best->check();
}

Casebook::Cause Casebook::new_cause(std::size_t symptom) const {
  const Finding& finding = symptoms_[symptom].finding;
  const auto known = std::ranges::find_if(known_, [&](const Finding& earlier) {
    return is_same_cause(target_.contract.get(), finding, earlier);
  });
  const bool is_known = known != known_.end();
  const std::string stem = is_known ? known->id : finding.id;
  Cause cause{stem, is_known ? &*known : nullptr, symptom};
  const auto is_taken = [&] {
    return std::ranges::count(causes_, cause.id, &Cause::id) > 0 ||
           (!is_known && std::ranges::count(known_, cause.id, &Finding::id) > 0);
  };
  for (int number = 2; is_taken(); ++number) cause.id = fmt::format("{}-{}", stem, number);
  return cause;
}

Finding Casebook::finding_of(std::size_t cause) const {
  Finding finding = symptoms_[causes_[cause].gravest].finding;
  finding.id = causes_[cause].id;
  const Finding* earlier = causes_[cause].earlier;
  finding.is_regressed = earlier != nullptr && earlier->is_fixed;
  finding.is_known = earlier != nullptr && !earlier->is_fixed;
  if (causes_[cause].whole_rule) {
    finding.rule = causes_[cause].whole_rule;
    finding.rule_check = causes_[cause].whole_check;
  }
  for (const Symptom& symptom : symptoms_) {
    if (symptom.cause != cause) continue;
    const Failure& failure = symptom.finding.failure;
    finding.cpu_seconds_to_find =
        std::min(finding.cpu_seconds_to_find, symptom.finding.cpu_seconds_to_find);
    const auto is_listed = [&](const Failure& listed) {
      return listed.kind == failure.kind && is_same_failure(listed, failure);
    };
    if (!is_listed(finding.failure) && std::ranges::none_of(finding.also, is_listed))
      finding.also.push_back(failure);
  }
  return finding;
}

void Casebook::announce() {
  for (std::size_t cause = 0; cause < causes_.size(); ++cause) {
    if (!std::exchange(causes_[cause].is_announced, true)) announce_(finding_of(cause));
  }
}

std::vector<Finding> Casebook::findings() const {
  std::vector<Finding> all;
  all.reserve(causes_.size());
  for (std::size_t cause = 0; cause < causes_.size(); ++cause) all.push_back(finding_of(cause));
  return all;
}

bool Casebook::has_found(const Finding& known) const {
  return std::ranges::any_of(symptoms_, [&](const Symptom& symptom) {
    return causes_[symptom.cause].id == known.id ||
           (!known.is_fixed && is_same_cause(target_.contract.get(), symptom.finding, known));
  });
}

std::vector<Steering> Casebook::steering(bool has_time_limit) const {
  std::vector<Steering> all;
  for (const Symptom& symptom : symptoms_) {
    Steering& steering = all.emplace_back(symptom.steering());
    if (!symptom.is_fatal) continue;
    // The region is still sampled, for a fault that it hides, but less often after each repeat.
    const double work = first_work_between_samples *
                        (is_slow_to_show(symptom.finding.failure) ? 16 : 1) *
                        std::pow(has_time_limit ? 1.1 : 2, symptom.repeats);
    steering.work_between_samples = static_cast<int64_t>(std::min(work, 1e15));
  }
  return all;
}

bool Casebook::has_failure(bool (*is_sought)(const Failure&)) const {
  return std::ranges::any_of(
      symptoms_, [&](const Symptom& symptom) { return is_sought(symptom.finding.failure); });
}

}  // namespace shapefuzz

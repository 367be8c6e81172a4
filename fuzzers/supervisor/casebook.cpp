#include "fuzzers/supervisor/casebook.hpp"

#include "fuzzers/sameness.hpp"
#include "fuzzers/shrink/shrinker.hpp"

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

bool holds_nan(const Case& c) {
  return std::ranges::any_of(c.inputs, [](const std::optional<Tensor>& input) {
    for (int64_t position = 0; input && position < input->size(); ++position) {
      if (std::isnan(input->real(position))) return true;
    }
    return false;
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

// A slight error is no graver for showing on tame values, so the smaller case is the better one.
bool stands_better(const Conclusion& a, const Conclusion& b) {
  if (a.is_slight && b.is_slight) return bulk_of(a.finding.smallest) < bulk_of(b.finding.smallest);
  return gravity_of(a.finding.failure.kind) < gravity_of(b.finding.failure.kind);
}

double share_wrong(const RuleCheck& check) {
  return (check.inside - check.failing_inside + check.failing_outside) /
         std::max(1.0, static_cast<double>(check.inside + check.outside));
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

bool Casebook::have_one_cause(Prober& prober, Symptom& earlier, Symptom& later) {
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

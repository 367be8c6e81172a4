#include "fuzzers/triage/finding_set.hpp"

#include "fuzzers/matching/identity.hpp"
#include "fuzzers/triage/acceptance.hpp"
#include "fuzzers/triage/baseline.hpp"
#include "fuzzers/triage/description.hpp"
#include "fuzzers/triage/grouping.hpp"
#include "oracles/contract/admission.hpp"
#include "support/base/random.hpp"

namespace shapefuzz {
namespace {

constexpr int most_investigations_per_lead = 8;
// Real libraries have had up to a dozen in one operator.
constexpr int most_new_symptoms = 32;
// Beyond this many regions for one symptom, the fault has no simple rule, and the last is widened.
constexpr int most_regions_per_symptom = 3;

// The first redraws of a rule run more cases. The next only learn it again, and the rest widen it,
// so that they come to an end.
constexpr int most_redraws_with_cases = 3;
constexpr int most_redraws_by_learning = 10;
constexpr int most_refutations = 3;

// To avoid a crash that has no region is to stop searching, so it is first put up with this often.
constexpr int64_t most_unavoidable_repeats = 50;
// About what a restart costs.
constexpr double first_work_between_samples = 1e6;

}  // namespace

FindingSet::FindingSet(const Target& target, std::span<const Finding> earlier,
                       FindingListener listener)
    : target_(target), traits_(traits_of(*target.contract)), listener_(std::move(listener)) {
  for (const Finding& finding : earlier) {
    if (finding.target != target.name) continue;
    earlier_.push_back(&finding);
    if (!finding.is_known) continue;
    for (Matcher& matcher : matchers_of(finding, traits_))
      accepted_.push_back({&finding, std::move(matcher)});
  }
}

bool FindingSet::is_taken(const Failure& failure, const Case& c, const Symptom* apart_from) const {
  return std::ranges::any_of(symptoms_,
                             [&](const Symptom& symptom) {
                               return &symptom != apart_from && symptom.matcher->covers(failure, c);
                             }) ||
         std::ranges::any_of(accepted_, [&](const Accepted& accepted) {
           return accepted.matcher.covers(failure, c);
         });
}

IsTaken FindingSet::taken_apart_from(const Symptom* symptom) const {
  return [this, symptom](const Failure& failure, const Case& c) {
    return is_taken(failure, c, symptom);
  };
}

Observe FindingSet::observer_for(Prober& prober, Symptom& symptom) const {
  return [&symptom, observe = symptom.observer(prober, taken_apart_from(&symptom))](const Case& c) {
    // A failure outside an accepted scope is new, and is left for the search to meet.
    return !symptom.is_accepted || symptom.matcher->contains(c) ? observe(c) : Sighting{};
  };
}

// While its run goes on, a symptom takes any error of its own order: slight, or grave.
void FindingSet::update_matcher(Symptom& symptom) const {
  Failure limit = symptom.finding.failure;
  limit.log.clear();
  if (is_about_outputs(limit.kind))
    limit.error = is_slight(limit) ? std::nextafter(least_grave_error, 0) : 1;
  symptom.matcher.emplace(Scope{std::move(limit), symptom.survey.rule()}, traits_);
}

// A rule that this run has learnt is corrected if a failure outside it is surely of its cause: one
// that names the cause, or whose region was never sharp. Nobody has accepted it yet.
FindingSet::Symptom* FindingSet::redrawable_for(const Failure& failure) {
  int regions = 0;
  for (Symptom& symptom : symptoms_) {
    if (symptom.is_accepted || !symptom.matcher->covers_symptom(failure)) continue;
    const Failure& own = symptom.finding.failure;
    const bool is_alike = !is_graver(own, failure);
    const bool is_luck = is_slight(own) || symptom.survey.depends_on_data();
    if (names_its_cause(own) || is_hang(own) ||
        (is_alike && is_luck && !symptom.survey.check().is_exact()) ||
        (is_alike && ++regions >= most_regions_per_symptom && !symptom.survey.check().is_exact()))
      return &symptom;
  }
  return nullptr;
}

void FindingSet::redraw(Prober& prober, Symptom& symptom, const Case& c) {
  if (++symptom.redraws <= most_redraws_with_cases && symptom.is_fatal) {
    symptom.survey.reconsider(c, {Sighting::What::failure, 1}, observer_for(prober, symptom));
  } else if (symptom.redraws <= most_redraws_by_learning) {
    symptom.survey.add_failure(c);
  }
  if (!symptom.survey.contains(c)) symptom.survey.widen_to(c);
  symptom.state_rule();
  update_matcher(symptom);
}

// Returns whether the failure belongs to a finding. Work on an accepted one may add to `leads`.
bool FindingSet::absorb(Prober& prober, const Lead& lead, std::deque<Lead>& leads) {
  const Failure& failure = lead.verdict.failure;
  for (Symptom& symptom : symptoms_) {
    if (!symptom.matcher->covers(failure, lead.c)) continue;
    ++symptom.repeats;
    symptom.largest_error = std::max(symptom.largest_error, failure.error);
    // The rule of an accepted symptom only steers the search away from crashes.
    if (symptom.is_accepted && lead.verdict.was_fatal && !symptom.survey.contains(lead.c))
      ++symptom.redraws <= most_redraws_by_learning ? symptom.survey.add_failure(lead.c)
                                                    : symptom.survey.widen_to(lead.c);
    return true;
  }
  for (const Accepted& accepted : accepted_) {
    if (!accepted.matcher.covers(failure, lead.c)) continue;
    add_accepted(prober, accepted, lead);
    std::ranges::move(std::exchange(symptoms_.back().side_leads, {}), std::back_inserter(leads));
    return true;
  }
  // Once a target has hung, a search waits only until a call is suspect.
  if (is_hang(failure) && has_failure(is_hang) && !prober.examine(lead.c, {}).has_failed())
    return true;
  Symptom* symptom = redrawable_for(failure);
  if (symptom == nullptr) return false;
  symptom->largest_error = std::max(symptom->largest_error, failure.error);
  redraw(prober, *symptom, lead.c);
  return true;
}

void FindingSet::add_accepted(Prober& prober, const Accepted& accepted, const Lead& lead) {
  const Finding& known = *accepted.finding;
  const auto is_elsewhere = [&](const Failure& failure, const Case& c) {
    return !accepted.matcher.covers(failure, c);
  };
  // Its own case is shown if that still fails, which saves shrinking another.
  Lead own{known.smallest};
  if (!own.c.op.empty() && !admit_saved(*target_.contract, own.c))
    own.verdict = prober.examine(own.c, probing_for(known.failure));
  const bool is_recalled = own.verdict.has_failed() && !is_elsewhere(own.verdict.failure, own.c);
  Symptom& added = symptoms_.emplace_back(Symptom{
      is_recalled ? replay_failure(prober, own) : shrink_failure(prober, lead, is_elsewhere)});
  added.matcher = accepted.matcher;
  added.is_accepted = true;
  added.group = std::ranges::find(groups_, &known, &Group::earlier) - groups_.begin();
  if (added.group == groups_.size()) groups_.push_back({known.id, &known, symptoms_.size() - 1});
  if (is_recalled) groups_[added.group].head = symptoms_.size() - 1;
  if (!added.is_fatal || !added.is_repeatable()) return;

  // The search needs to know where the process ends, which may be in a small part of the scope.
  added.survey.explore(observer_for(prober, added));
}

void FindingSet::triage(Prober& prober, Lead lead, double cpu_seconds) {
  std::deque<Lead> leads = {std::move(lead)};
  for (int followed = 0; !leads.empty() && followed < most_investigations_per_lead && !is_full();
       leads.pop_front()) {
    const Lead& next = leads.front();
    if (absorb(prober, next, leads)) continue;
    if (!unshrunk_) {
      Finding seen{.id = fmt::format("{}-{:04x}-unshrunk", target_.name,
                                     stable_hash(next.verdict.failure.message) & 0xffff),
                   .failure = next.verdict.failure,
                   .smallest = next.c,
                   .cpu_seconds_to_find = cpu_seconds,
                   .reproduce = ""};
      describe_briefly(seen, target_);
      if (!listener_.on_first_seen(seen)) break;
      unshrunk_ = std::move(seen);
    }

    Conclusion conclusion = shrink_failure(prober, next, taken_apart_from(nullptr));
    // A side lead may owe its failure to what the survey ran before it. If not, the search will
    // meet it.
    if (followed++ > 0 && conclusion.finding.failed_replays == 0) continue;
    map_region(conclusion, prober, taken_apart_from(nullptr));
    conclusion.finding.cpu_seconds_to_find = cpu_seconds;
    std::ranges::move(std::exchange(conclusion.side_leads, {}), std::back_inserter(leads));
    for (Case& stray : conclusion.survey.take_strays()) {
      Verdict verdict = prober.examine(stray, probing_for(next.verdict.failure));
      if (verdict.has_failed()) leads.push_back({std::move(stray), std::move(verdict)});
    }
    add_new(std::move(conclusion));
    if (listener_.stops_at_first) break;
    // Shrinking may have crossed into the region of another fault. Then this one is still to do.
    if (!is_taken(next.verdict.failure, next.c)) leads.push_back(next);

    // A lead that is still to be followed may be a graver symptom of the same finding.
    const auto is_graver_lead = [&](const Lead& other) {
      const Failure& added = symptoms_.back().finding.failure;
      return is_graver(other.verdict.failure, added) ||
             (is_fatal(other.verdict.failure.kind) && !is_fatal(added.kind));
    };
    if (std::none_of(leads.begin() + 1, leads.end(), is_graver_lead)) announce();
  }
  announce();
  if (unshrunk_) listener_.on_replaced(*std::exchange(unshrunk_, std::nullopt));
}

void FindingSet::add_new(Conclusion conclusion) {
  Symptom& added = symptoms_.emplace_back(Symptom{std::move(conclusion)});
  update_matcher(added);
  const auto sibling = std::find_if(symptoms_.begin(), symptoms_.end() - 1, [&](Symptom& earlier) {
    return !earlier.is_accepted && are_one_finding(*target_.contract, earlier, added);
  });
  if (&*sibling == &added) {
    added.group = groups_.size();
    groups_.push_back(new_group(symptoms_.size() - 1));
    return;
  }
  added.group = sibling->group;
  Group& group = groups_[added.group];
  if (is_more_severe(added, symptoms_[group.head])) {
    group.head = symptoms_.size() - 1;
    group.is_announced = false;
  }
}

std::string FindingSet::unused_id(const std::string& stem) const {
  std::string id = stem;
  for (int number = 2; std::ranges::count(groups_, id, &Group::id) > 0 ||
                       std::ranges::count(earlier_, id, &Finding::id) > 0;
       ++number)
    id = fmt::format("{}-{}", stem, number);
  return id;
}

FindingSet::Group FindingSet::new_group(std::size_t symptom) const {
  Finding finding = symptoms_[symptom].finding;
  finding.scopes = {symptoms_[symptom].matcher->scope()};
  const Comparable later(finding, target_.contract.get(), traits_);
  for (const Finding* earlier : earlier_) {
    if (!earlier->is_known && std::ranges::count(groups_, earlier, &Group::earlier) == 0 &&
        is_same_finding(later, {*earlier, target_.contract.get(), traits_}))
      return {earlier->id, earlier, symptom};
  }
  return {unused_id(finding.id), nullptr, symptom};
}

void FindingSet::check_baselines(Prober& prober) {
  std::vector<const Finding*> known;
  std::ranges::copy_if(earlier_, std::back_inserter(known), &Finding::is_known);
  for (BaselineCheck& check : shapefuzz::check_baselines(prober, known)) {
    for (Lead& lead : check.others) triage(prober, std::move(lead), 0);
    if (!check.worse || is_full()) continue;
    // Shrinking it would lead back to the accepted fault. The new finding is that one as it now is.
    Conclusion conclusion = replay_failure(prober, *check.worse);
    Finding seen = conclusion.finding;
    seen.id += "-unshrunk";
    if (!listener_.on_first_seen(seen)) return;
    conclusion.finding.failure.message += "; " + check.worse->verdict.note;
    Symptom& added = symptoms_.emplace_back(Symptom{std::move(conclusion), groups_.size()});
    added.matcher.emplace(Scope{.region = {}}, traits_);
    added.is_accepted = true;
    const std::string id = check.accepted->id + "-worse";
    const auto open = std::ranges::find_if(
        earlier_, [&](const Finding* earlier) { return earlier->id == id && !earlier->is_known; });
    groups_.push_back({.id = open == earlier_.end() ? unused_id(id) : id,
                       .earlier = open == earlier_.end() ? nullptr : *open,
                       .head = symptoms_.size() - 1,
                       .scopes = check.accepted->scopes,
                       .baseline = std::move(check.entries)});
    announce();
    listener_.on_replaced(seen);
  }
}

void FindingSet::recall(Prober& prober, const Finding& earlier, const Lead& lead) {
  for (const Accepted& accepted : accepted_) {
    if (accepted.finding != &earlier || !accepted.matcher.covers(lead.verdict.failure, lead.c))
      continue;
    add_accepted(prober, accepted, lead);
    return announce();
  }
  triage(prober, lead, 0);
}

void FindingSet::add_repeats(std::size_t index, const Repeats& repeats) {
  Symptom& symptom = symptoms_[index];
  if (!symptom.is_fatal) symptom.repeats += repeats.count;
  symptom.largest_error = std::max(symptom.largest_error, repeats.largest_error);
}

void FindingSet::refute(Prober& prober, std::size_t index, const Case& c) {
  Symptom& symptom = symptoms_[index];
  ++symptom.refutations;
  symptom.survey.reconsider(c, {Sighting::What::pass}, observer_for(prober, symptom));
  if (symptom.is_accepted) return;
  symptom.state_rule();
  update_matcher(symptom);
}

void FindingSet::finish(Prober& prober) {
  for (std::size_t index = 0; index < groups_.size(); ++index) {
    Group& group = groups_[index];
    if (group.is_accepted() || group.scopes) continue;
    std::vector<Scope> scopes;
    Rule avoided;
    bool is_exact = true;
    for (Symptom& symptom : symptoms_) {
      if (symptom.group != index) continue;
      if (symptom.redraws > 0 && symptom.is_repeatable()) {
        symptom.survey.verify(observer_for(prober, symptom));
        symptom.state_rule();
        update_matcher(symptom);
      }
      for (Scope& scope : scopes_to_accept(*target_.contract, symptom, symptom.repeats)) {
        is_exact &= symptom.survey.check().is_exact() && scope.region == symptom.survey.rule();
        scopes.push_back(std::move(scope));
      }
      if (is_fatal(symptom.finding.failure.kind))
        std::ranges::copy(symptom.survey.rule().alternatives,
                          std::back_inserter(avoided.alternatives));
    }
    Finding finding = finding_of(index);
    finding.scopes = std::move(scopes);
    group.baseline = record_baseline(prober, finding, avoided, is_exact);
    group.scopes = std::move(finding.scopes);
  }
}

std::vector<const FindingSet::Symptom*> FindingSet::symptoms_of(std::size_t group) const {
  std::vector<const Symptom*> members = {&symptoms_[groups_[group].head]};
  for (const Symptom& symptom : symptoms_) {
    if (symptom.group == group && &symptom != members.front()) members.push_back(&symptom);
  }
  return members;
}

Finding FindingSet::finding_of(std::size_t index) const {
  const Group& group = groups_[index];
  const std::vector<const Symptom*> members = symptoms_of(index);
  Finding finding = members.front()->finding;
  if (group.is_accepted()) {
    keep_as_accepted(finding, *group.earlier);
    return finding;
  }

  finding.id = group.id;
  if (group.earlier != nullptr) {
    finding.times_fixed = group.earlier->times_fixed;
    finding.is_regressed = finding.times_fixed > 0;
  }
  std::vector<const Conclusion*> conclusions(members.begin(), members.end());
  join_symptoms(finding, conclusions);
  finding.baseline = group.baseline;
  if (group.scopes) {
    finding.scopes = *group.scopes;
    return finding;
  }
  // Until there is a baseline, only an exact rule is safe to accept.
  for (const Symptom* symptom : members) {
    if (symptom->survey.check().is_exact()) finding.scopes.push_back(symptom->matcher->scope());
  }
  return finding;
}

void FindingSet::announce() {
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    if (!std::exchange(groups_[group].is_announced, true)) listener_.on_finding(finding_of(group));
  }
}

std::vector<Finding> FindingSet::findings() const {
  std::vector<Finding> all;
  all.reserve(groups_.size() + 1);
  for (std::size_t group = 0; group < groups_.size(); ++group) all.push_back(finding_of(group));
  if (unshrunk_) all.push_back(*unshrunk_);
  return all;
}

bool FindingSet::has_found(const Finding& earlier) const {
  return std::ranges::count(groups_, &earlier, &Group::earlier) > 0;
}

bool FindingSet::is_full() const {
  const auto count = std::ranges::count(symptoms_, false, &Symptom::is_accepted);
  return count >= most_new_symptoms ||
         (listener_.stops_at_first && !std::ranges::all_of(groups_, &Group::is_accepted));
}

std::vector<Steering> FindingSet::steering(bool has_time_limit) const {
  std::vector<Steering> all;
  for (const Symptom& symptom : symptoms_) {
    Steering& steering = all.emplace_back(symptom.matcher->scope());
    // A fault that needs earlier calls, or luck, has no region to avoid unless it keeps coming.
    if (!symptom.is_fatal ||
        (!symptom.is_repeatable() && symptom.repeats <= most_unavoidable_repeats))
      continue;
    // The region is still sampled, for a fault that it hides, but less often after each repeat.
    const double work = first_work_between_samples *
                        (is_slow_to_show(symptom.finding.failure) ? 16 : 1) *
                        std::pow(has_time_limit ? 1.1 : 2, symptom.repeats);
    steering.avoided = symptom.survey.rule();
    steering.work_between_samples = static_cast<int64_t>(std::min(work, 1e15));
    steering.is_open_to_refuting =
        symptom.is_repeatable() && symptom.refutations < most_refutations;
  }
  return all;
}

bool FindingSet::has_failure(bool (*is_sought)(const Failure&)) const {
  return std::ranges::any_of(
      symptoms_, [&](const Symptom& symptom) { return is_sought(symptom.finding.failure); });
}

}  // namespace shapefuzz

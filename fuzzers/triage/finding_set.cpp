#include "fuzzers/triage/finding_set.hpp"

#include "core/case/large.hpp"
#include "fuzzers/matching/identity.hpp"
#include "fuzzers/triage/acceptance.hpp"
#include "fuzzers/triage/baseline.hpp"
#include "fuzzers/triage/description.hpp"
#include "fuzzers/triage/grouping.hpp"
#include "oracles/contract/admission.hpp"
#include "support/base/error.hpp"
#include "support/base/random.hpp"

namespace shapefuzz {
namespace {

// Triaging a failure may turn up others. At most this many are shrunk before the search resumes.
constexpr int max_triages_per_failure = 8;
// A target's search ends after this many. Real libraries have had up to a dozen in one operator.
constexpr int max_new_symptoms = 32;
// Beyond this many regions for one symptom, the fault has no simple rule, and the last is widened.
constexpr int max_regions_per_symptom = 3;

// A rule is revised when a failure turns up outside it. The first few revisions may run new cases,
// the next only relearn from the cases already seen, and the rest just widen the rule, so that the
// revisions come to an end.
constexpr int max_revisions_with_cases = 3;
constexpr int max_revisions_by_learning = 10;
// How often a rule may be relearned because a case passed where a crash was expected.
constexpr int max_revisions_for_passes = 3;

// Avoiding a crash that has no region means avoiding every case, so such a crash is first tolerated
// this many times.
constexpr int64_t max_unavoidable_repeats = 50;
// The work between samples of a crashing region starts at about the cost of one restart.
constexpr double first_work_between_samples = 1e6;
// It is this many times more for a failure that takes a long wait, such as a hang.
constexpr double slow_failure_factor = 16;
// It grows by one of these factors with each repeat, up to a limit that fits in an int64_t.
constexpr double backoff_with_time_limit = 1.1;
constexpr double backoff_without_time_limit = 2;
constexpr double max_work_between_samples = 1e15;

}  // namespace

FindingSet::FindingSet(const Target& target, std::span<const Finding> earlier,
                       FindingListener listener)
    : target_(target), features_(features_of(*target.contract)), listener_(std::move(listener)) {
  for (const Finding& finding : earlier) {
    if (finding.target != target.name) continue;
    earlier_.push_back(&finding);
    if (!finding.is_known) continue;
    for (Matcher& matcher : matchers_of(finding, features_))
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

Observe FindingSet::observer_for(RemoteRunner& runner, Symptom& symptom) const {
  return [&symptom, observe = symptom.observer(runner, taken_apart_from(&symptom))](const Case& c) {
    // A failure outside an accepted scope is new, so such cases are left for the search to find.
    return !symptom.is_accepted || symptom.matcher->contains(c) ? observe(c) : Observation{};
  };
}

// During the run, a minor symptom covers every minor error, and a severe one covers any error.
void FindingSet::update_matcher(Symptom& symptom) const {
  Failure limit = symptom.finding.failure;
  limit.log.clear();
  if (is_about_outputs(limit.kind))
    limit.error = is_minor(limit) ? std::nextafter(min_severe_error, 0) : 1;
  symptom.matcher.emplace(Scope{std::move(limit), symptom.mapper.rule()}, features_);
}

// Returns the symptom whose rule should be revised to include this failure, or null if the failure
// is new. A symptom qualifies if it identifies its cause or is a hang. It also qualifies if its
// rule is inexact and it either depends on luck or has too many regions already. An accepted
// symptom is never revised, and nor is the rule of a large case, which was not learnt. The case
// must have the symptom's switches on.
FindingSet::Symptom* FindingSet::revisable_symptom_for(const Failure& failure, const Case& c) {
  int regions = 0;
  for (Symptom& symptom : symptoms_) {
    if (symptom.is_accepted || is_large(symptom.finding.smallest) ||
        !symptom.matcher->covers_symptom(failure) || !symptom.mapper.has_switches_on(c))
      continue;
    const Failure& own = symptom.finding.failure;
    const bool is_alike = !is_more_severe(own, failure);
    const bool depends_on_luck = is_minor(own) || symptom.mapper.depends_on_data();
    if (identifies_cause(own) || is_hang(own) ||
        (is_alike && depends_on_luck && !symptom.mapper.check().is_exact()) ||
        (is_alike && ++regions >= max_regions_per_symptom && !symptom.mapper.check().is_exact()))
      return &symptom;
  }
  return nullptr;
}

void FindingSet::revise_rule(RemoteRunner& runner, Symptom& symptom, const Case& c) {
  if (++symptom.revisions <= max_revisions_with_cases && symptom.is_fatal) {
    symptom.mapper.relearn_after(c, {Observation::What::failure, 1}, observer_for(runner, symptom));
  } else if (symptom.revisions <= max_revisions_by_learning) {
    symptom.mapper.add_failure(c);
  }
  if (!symptom.mapper.contains(c)) symptom.mapper.widen_to(c);
  symptom.copy_rule_to_finding();
  update_matcher(symptom);
}

// Attributes the failure to a known symptom if it can, and returns false if the failure is new.
// Other failures that turn up while an accepted finding is examined are added to `to_triage`.
bool FindingSet::attribute_to_known(RemoteRunner& runner, const FailingCase& failing_case,
                                    std::deque<FailingCase>& to_triage) {
  const Failure& failure = failing_case.verdict.failure;
  for (Symptom& symptom : symptoms_) {
    if (!symptom.matcher->covers(failure, failing_case.c)) continue;
    ++symptom.repeats;
    symptom.largest_error = std::max(symptom.largest_error, failure.error);
    // The rule of an accepted symptom only steers the search away from crashes.
    if (symptom.is_accepted && failing_case.verdict.was_fatal && !is_large(failing_case.c) &&
        !symptom.mapper.contains(failing_case.c))
      ++symptom.revisions <= max_revisions_by_learning ? symptom.mapper.add_failure(failing_case.c)
                                                       : symptom.mapper.widen_to(failing_case.c);
    return true;
  }
  for (const Accepted& accepted : accepted_) {
    if (!accepted.matcher.covers(failure, failing_case.c)) continue;
    add_accepted(runner, accepted, failing_case);
    std::ranges::move(std::exchange(symptoms_.back().other_failures, {}),
                      std::back_inserter(to_triage));
    return true;
  }
  // Once a target has hung, searches use the short timeout, so a hang must be confirmed with the
  // full one.
  if (is_hang(failure) && has_failure(is_hang) && !runner.run_case(failing_case.c, {}).has_failed())
    return true;
  Symptom* symptom =
      is_large(failing_case.c) ? nullptr : revisable_symptom_for(failure, failing_case.c);
  if (symptom == nullptr) return false;
  symptom->largest_error = std::max(symptom->largest_error, failure.error);
  revise_rule(runner, *symptom, failing_case.c);
  return true;
}

void FindingSet::add_accepted(RemoteRunner& runner, const Accepted& accepted,
                              const FailingCase& failing_case) {
  const Finding& known = *accepted.finding;
  const auto is_elsewhere = [&](const Failure& failure, const Case& c) {
    return !accepted.matcher.covers(failure, c);
  };
  // If the accepted finding's own case still fails, it is reported, which saves shrinking another.
  FailingCase own{known.smallest};
  if (!own.c.op.empty() && !find_violation_in_saved(*target_.contract, own.c))
    own.verdict = runner.run_case(own.c, probe_options_for(known.failure));
  const bool still_fails = own.verdict.has_failed() && !is_elsewhere(own.verdict.failure, own.c);
  Symptom& added = symptoms_.emplace_back(
      Symptom{still_fails ? replay_failure(runner, own)
                          : shrink_failure(runner, failing_case, is_elsewhere)});
  added.matcher = accepted.matcher;
  added.is_accepted = true;
  added.group = std::ranges::find(groups_, &known, &Group::earlier) - groups_.begin();
  if (added.group == groups_.size()) groups_.push_back({known.id, &known, symptoms_.size() - 1});
  if (still_fails) groups_[added.group].head = symptoms_.size() - 1;
  if (!added.is_fatal || !added.is_repeatable()) return;

  // The search needs to know where the process ends, which may be in a small part of the scope.
  added.mapper.explore(observer_for(runner, added));
}

void FindingSet::triage(RemoteRunner& runner, FailingCase failing_case, double cpu_seconds) {
  const Stopwatch since_first = failing_case.since_seen;
  std::deque<FailingCase> to_triage = {std::move(failing_case)};
  for (int triaged_count = 0;
       !to_triage.empty() && triaged_count < max_triages_per_failure && !is_full();
       to_triage.pop_front()) {
    const FailingCase& next = to_triage.front();
    if (attribute_to_known(runner, next, to_triage)) continue;
    // A failure that turned up during triage took that time to find too.
    const double seconds_to_find =
        cpu_seconds + std::max(since_first.seconds() - next.since_seen.seconds(), 0.0);
    if (!unshrunk_) {
      Finding seen{.id = fmt::format("{}-{:04x}-unshrunk", target_.name,
                                     stable_hash(next.verdict.failure.message) & 0xffff),
                   .failure = next.verdict.failure,
                   .smallest = next.c,
                   .cpu_seconds_to_find = seconds_to_find,
                   .reproduce = ""};
      describe_briefly(seen, target_);
      if (!listener_.on_first_seen(seen)) break;
      unshrunk_ = std::move(seen);
    }

    TriagedFailure triaged = shrink_failure(runner, next, taken_apart_from(nullptr));
    // A failure that turned up during triage may be due to the cases that ran before it. If it does
    // not replay it is dropped, and if it is real the search will find it again.
    if (triaged_count++ > 0 && triaged.finding.failed_replays == 0) continue;
    map_region(triaged, runner, taken_apart_from(nullptr));
    triaged.finding.cpu_seconds_to_find = seconds_to_find;
    std::ranges::move(std::exchange(triaged.other_failures, {}), std::back_inserter(to_triage));
    for (Case& stray : triaged.mapper.take_unrelated_failures()) {
      Verdict verdict = runner.run_case(stray, probe_options_for(next.verdict.failure));
      if (verdict.has_failed()) to_triage.push_back({std::move(stray), std::move(verdict)});
    }
    add_new(std::move(triaged));
    if (listener_.stops_at_first) break;
    // Shrinking may have crossed into another fault's region. The original failure is then still
    // unexplained, and is queued again.
    if (!is_taken(next.verdict.failure, next.c)) to_triage.push_back(next);

    // The announcement waits if a queued failure may be a more severe symptom of the same finding.
    const auto is_more_severe_case = [&](const FailingCase& other) {
      const Failure& added = symptoms_.back().finding.failure;
      return is_more_severe(other.verdict.failure, added) ||
             (is_fatal(other.verdict.failure.kind) && !is_fatal(added.kind));
    };
    if (std::none_of(to_triage.begin() + 1, to_triage.end(), is_more_severe_case)) announce();
  }
  announce();
  if (unshrunk_) listener_.on_replaced(*std::exchange(unshrunk_, std::nullopt));
}

void FindingSet::add_new(TriagedFailure triaged) {
  Symptom& added = symptoms_.emplace_back(Symptom{std::move(triaged)});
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
    id = numbered_id(stem, number);
  return id;
}

FindingSet::Group FindingSet::new_group(std::size_t symptom) const {
  Finding finding = symptoms_[symptom].finding;
  finding.scopes = {symptoms_[symptom].matcher->scope()};
  const Comparable later(finding, target_.contract.get(), features_);
  for (const Finding* earlier : earlier_) {
    if (!earlier->is_known && std::ranges::count(groups_, earlier, &Group::earlier) == 0 &&
        is_same_finding(later, {*earlier, target_.contract.get(), features_}))
      return {earlier->id, earlier, symptom};
  }
  return {unused_id(finding.id), nullptr, symptom};
}

void FindingSet::check_baselines(RemoteRunner& runner) {
  std::vector<const Finding*> known;
  std::ranges::copy_if(earlier_, std::back_inserter(known), &Finding::is_known);
  for (BaselineCheck& check : shapefuzz::check_baselines(runner, known)) {
    for (FailingCase& failing_case : check.others) triage(runner, std::move(failing_case), 0);
    if (!check.worse || is_full()) continue;
    // The case is not shrunk, since that would lead back to the accepted fault. The new finding has
    // the accepted one's scopes, with the baseline as the kernel now behaves.
    TriagedFailure triaged = replay_failure(runner, *check.worse);
    Finding seen = triaged.finding;
    seen.id += "-unshrunk";
    if (!listener_.on_first_seen(seen)) return;
    triaged.finding.failure.message += "; " + check.worse->verdict.note;
    Symptom& added = symptoms_.emplace_back(Symptom{std::move(triaged), groups_.size()});
    added.matcher.emplace(Scope{.region = {}}, features_);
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

void FindingSet::add_still_failing(RemoteRunner& runner, const Finding& earlier,
                                   const FailingCase& failing_case) {
  for (const Accepted& accepted : accepted_) {
    if (accepted.finding != &earlier ||
        !accepted.matcher.covers(failing_case.verdict.failure, failing_case.c))
      continue;
    add_accepted(runner, accepted, failing_case);
    return announce();
  }
  triage(runner, failing_case, 0);
}

void FindingSet::add_repeats(std::size_t index, const Repeats& repeats) {
  SHAPEFUZZ_ASSERT(index < symptoms_.size());
  Symptom& symptom = symptoms_[index];
  if (!symptom.is_fatal) symptom.repeats += repeats.count;
  symptom.largest_error = std::max(symptom.largest_error, repeats.largest_error);
}

void FindingSet::relearn_after_pass(RemoteRunner& runner, std::size_t index, const Case& c) {
  SHAPEFUZZ_ASSERT(index < symptoms_.size());
  Symptom& symptom = symptoms_[index];
  ++symptom.revisions_for_passes;
  symptom.mapper.relearn_after(c, {Observation::What::pass}, observer_for(runner, symptom));
  if (symptom.is_accepted) return;
  symptom.copy_rule_to_finding();
  update_matcher(symptom);
}

void FindingSet::finish(RemoteRunner& runner) {
  for (std::size_t index = 0; index < groups_.size(); ++index) {
    Group& group = groups_[index];
    if (group.is_accepted() || group.scopes) continue;
    std::vector<Scope> scopes;
    Rule avoided;
    bool is_exact = true;
    for (Symptom& symptom : symptoms_) {
      if (symptom.group != index) continue;
      if (symptom.revisions > 0 && symptom.is_repeatable()) {
        symptom.mapper.verify(observer_for(runner, symptom));
        symptom.copy_rule_to_finding();
        update_matcher(symptom);
      }
      for (Scope& scope : scopes_to_accept(*target_.contract, symptom, symptom.repeats)) {
        is_exact &= symptom.mapper.check().is_exact() && scope.region == symptom.mapper.rule();
        scopes.push_back(std::move(scope));
      }
      if (is_fatal(symptom.finding.failure.kind))
        std::ranges::copy(symptom.mapper.rule().alternatives,
                          std::back_inserter(avoided.alternatives));
    }
    Finding finding = finding_of(index);
    finding.scopes = std::move(scopes);
    group.baseline = record_baseline(runner, finding, avoided, is_exact);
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
  std::vector<const TriagedFailure*> all_triaged(members.begin(), members.end());
  join_symptoms(finding, all_triaged);
  finding.baseline = group.baseline;
  if (group.scopes) {
    finding.scopes = *group.scopes;
    return finding;
  }
  // Until there is a baseline, only an exact rule is safe to accept.
  for (const Symptom* symptom : members) {
    if (symptom->mapper.check().is_exact()) finding.scopes.push_back(symptom->matcher->scope());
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
  return count >= max_new_symptoms ||
         (listener_.stops_at_first && !std::ranges::all_of(groups_, &Group::is_accepted));
}

std::vector<KnownRegion> FindingSet::known_regions(bool has_time_limit) const {
  std::vector<KnownRegion> all;
  for (const Symptom& symptom : symptoms_) {
    KnownRegion& region = all.emplace_back(symptom.matcher->scope());
    // A fault that needs earlier calls, or luck, has no region, so it is avoided only if it keeps
    // recurring.
    if (!symptom.is_fatal ||
        (!symptom.is_repeatable() && symptom.repeats <= max_unavoidable_repeats))
      continue;
    // The region is still sampled, in case it hides another fault, but less often after each
    // repeat.
    const double work =
        first_work_between_samples *
        (is_slow_to_show(symptom.finding.failure) ? slow_failure_factor : 1) *
        std::pow(has_time_limit ? backoff_with_time_limit : backoff_without_time_limit,
                 symptom.repeats);
    region.avoided = symptom.mapper.rule();
    region.work_between_samples = static_cast<int64_t>(std::min(work, max_work_between_samples));
    region.stops_on_pass =
        symptom.is_repeatable() && symptom.revisions_for_passes < max_revisions_for_passes;
  }
  return all;
}

bool FindingSet::has_failure(bool (*is_sought)(const Failure&)) const {
  return std::ranges::any_of(
      symptoms_, [&](const Symptom& symptom) { return is_sought(symptom.finding.failure); });
}

}  // namespace shapefuzz

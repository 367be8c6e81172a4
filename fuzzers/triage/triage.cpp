#include "fuzzers/triage/triage.hpp"

#include "fuzzers/matching/matching.hpp"
#include "fuzzers/shrink/shrinker.hpp"
#include "fuzzers/supervisor/resource_limits.hpp"
#include "fuzzers/triage/description.hpp"
#include "oracles/contract/admission.hpp"
#include "support/os/clocks.hpp"

namespace shapefuzz {
namespace {

constexpr int replays = 3;
// So that a failure which is seen to come and go is counted more exactly, and is not lost.
constexpr int replays_if_flaky = 12;
// Most failures take well under a second for each. These bound the work on a huge or slow case.
constexpr double most_seconds_to_shrink = 25;
constexpr double most_seconds_to_survey = 15;
// A survey makes hundreds of copies of the smallest case, and at this size that alone takes a
// minute.
constexpr int64_t largest_surveyed_case = 4'000'000;
constexpr std::size_t most_side_leads = 6;

// Whether a failure counts as the one whose region is sought.
bool is_sought(const Failure& seen, const Failure& sought) {
  if (!is_same_symptom(seen, sought)) return false;
  // Rounding that shows on tame values is the same fault where it shows only on others.
  if (is_slight(sought) && is_slight(seen))
    return seen.kind != FailureKind::special_value || sought.kind == seen.kind;
  // What is wrong on some tame values is wrong on the hard ones beside them.
  if (hardness_of(sought.kind) == 0 && seen.kind == FailureKind::precision)
    return !is_graver(seen, sought);
  // An error of shape is slight or grave by the size of the case, but one of precision is grave on
  // values of its own.
  return hardness_of(seen.kind) == hardness_of(sought.kind) && !is_graver(seen, sought) &&
         (hardness_of(sought.kind) == 0 || !is_graver(sought, seen));
}

Sighting sighting_of(const Verdict& verdict, const Failure& sought, bool is_fatal) {
  using enum Sighting::What;
  const int cost = !ends_its_process(verdict)                                  ? 0
                   : !verdict.has_failed() || is_slow_to_show(verdict.failure) ? 4
                                                                               : 1;
  if (verdict.has_failed()) {
    if (is_sought(verdict.failure, sought)) return {failure, cost};
    const bool is_milder = is_slight(verdict.failure) && hardness_of(sought.kind) > 0;
    return {(is_fatal && !verdict.was_fatal) || is_milder ? other_failure : masking_failure, cost};
  }
  // An empty output, or one that is not defined, cannot have wrong values whatever the fault.
  const bool could_have_failed = !is_about_outputs(sought.kind) || verdict.decided > 0;
  const bool has_returned =
      verdict.outcome == Outcome::passed || (verdict.outcome == Outcome::undecided && is_fatal);
  return {has_returned && could_have_failed ? pass : nothing, cost};
}

void keep_if_new(std::vector<Lead>& leads, const Case& c, const Verdict& verdict) {
  const auto is_alike = [&](const Lead& lead) {
    return is_same_symptom(lead.verdict.failure, verdict.failure) &&
           !is_graver(verdict.failure, lead.verdict.failure);
  };
  // With short patience, a hang is only a suspicion.
  if (verdict.failure.kind != FailureKind::hang && leads.size() < most_side_leads &&
      std::ranges::none_of(leads, is_alike))
    leads.push_back({c, verdict});
}

class Investigation {
 public:
  Investigation(Prober& prober, const Lead& lead, IsTaken is_taken)
      : prober_(prober),
        contract_(*prober.target().contract),
        lead_(lead),
        is_taken_(std::move(is_taken)),
        failure_(lead.verdict.failure) {}

  Conclusion shrink_it() {
    Finding finding{.smallest = lead_.c, .replays = replays_if_flaky};
    if (reproduce(finding.smallest)) shrink_and_confirm(finding);
    return conclude(std::move(finding));
  }

  Conclusion replay_it() {
    Finding finding{.smallest = lead_.c};
    confirm(finding);
    return conclude(std::move(finding));
  }

 private:
  bool is_late() const { return stopwatch_.seconds() > most_seconds_to_shrink; }

  bool is_repeat(const Verdict& verdict) const {
    return verdict.has_failed() && is_same_symptom(verdict.failure, failure_);
  }

  Conclusion conclude(Finding finding) {
    finding.failure = failure_;
    describe(finding, prober_, lead_.c);
    const Survey survey(contract_, finding.smallest, lead_.choices, failure_.kind);
    Conclusion conclusion{std::move(finding), survey, lead_.verdict.was_fatal,
                          std::move(side_leads_),
                          std::max(failure_.error, lead_.verdict.failure.error)};
    if (conclusion.is_repeatable()) {
      for (const auto& [c, sighting] : seen_) conclusion.survey.note(c, sighting);
      if (is_about_outputs(failure_.kind))
        conclusion.finding.actual = prober_.outputs(conclusion.finding.smallest);
    }
    conclusion.finding.seconds_to_investigate = stopwatch_.seconds();
    return conclusion;
  }

  // Adds the calls before it to a case that does not fail by itself.
  bool reproduce(Case& c) {
    const auto fails_afresh = [&] {
      return is_repeat(prober_.examine(c, {.in_fresh_process = true,
                                           .with_short_patience = is_hang(failure_),
                                           .is_frugal = is_out_of_memory(failure_)}));
    };
    // Or a failure that comes by chance would be put down to the earlier calls.
    const auto fails_twice = [&] {
      const bool has_failed = fails_afresh();
      return has_failed && fails_afresh();
    };
    if (fails_afresh()) return true;
    if (!lead_.history.empty()) {
      const std::vector<Case> own = std::exchange(c.earlier, lead_.history);
      if (fails_twice()) return true;
      c.earlier = own;
    }
    tries_per_case_ = 3;
    for (int attempt = 1; attempt < replays_if_flaky && !is_late(); ++attempt) {
      if (fails_afresh()) return true;
    }
    // A search runs two copies of the kernel, so only some of those calls left their state in this.
    const std::vector<Case> own = c.earlier;
    for (auto call = lead_.history.rbegin();
         call != lead_.history.rend() && !is_hang(failure_) && !is_late(); ++call) {
      c.earlier = {*call};
      if (fails_twice()) return true;
    }
    c.earlier = own;
    return false;
  }

  void shrink_and_confirm(Finding& finding) {
    const Case original = finding.smallest;
    finding.smallest = shrunk(original, false);
    if (confirm(finding)) return;
    // In a long-lived worker a case may have failed only thanks to those before it.
    seen_.clear();
    finding.smallest = shrunk(original, true);
    if (confirm(finding)) return;
    finding.smallest = original;
    confirm(finding);
  }

  bool still_fails(const Case& candidate, bool in_fresh_process) {
    Prober::Manner manner = probing_for(failure_);
    manner.in_fresh_process = in_fresh_process;
    const Verdict verdict = prober_.examine(candidate, manner);
    if (verdict.has_failed() && is_taken_(verdict.failure, candidate)) return false;
    // Plain values hide a wrong answer but seldom a crash, and crashes are dear to come by.
    if (lead_.verdict.was_fatal && candidate.input_elements() < 10'000 && seen_.size() < 200)
      seen_.emplace_back(candidate, sighting_of(verdict, failure_, true));
    if (!verdict.has_failed()) return false;
    if (!is_same_symptom(verdict.failure, failure_)) keep_if_new(side_leads_, candidate, verdict);
    return renew_failure(failure_, verdict);
  }

  Case shrunk(const Case& c, bool in_fresh_processes) {
    const auto fails = [&](const Case& candidate) {
      for (int attempt = 0; attempt < tries_per_case_; ++attempt) {
        if (still_fails(candidate, in_fresh_processes)) return true;
      }
      return false;
    };
    Case smallest = shrink(contract_, c, lead_.choices, {fails, [&] { return is_late(); }});
    if (failure_.kind != FailureKind::unwritten) return smallest;
    // Fresh memory often holds zeros, so with those as its answer the case would pass elsewhere.
    Case telling = with_floats_edited(contract_, smallest,
                                      [](double value, int64_t) { return value == 0 ? 1 : value; });
    return fails(telling) ? telling : smallest;
  }

  bool confirm(Finding& finding) {
    // A slow one is waited for in full, which once is enough.
    const bool is_slow = is_slow_to_show(failure_);
    finding.replays = is_slow ? 1 : replays;
    finding.failed_replays = 0;
    for (int replay = 0; replay < finding.replays; ++replay) {
      const Verdict verdict = prober_.examine(
          finding.smallest, {.in_fresh_process = true, .has_hung = is_hang(failure_)});
      if (is_repeat(verdict)) {
        if (!is_graver(failure_, verdict.failure)) failure_ = verdict.failure;
        ++finding.failed_replays;
      } else if (!is_slow) {
        finding.replays = replays_if_flaky;
      }
    }
    if (finding.failed_replays == 0) failure_ = lead_.verdict.failure;
    return finding.failed_replays > 0;
  }

  Prober& prober_;
  const Contract& contract_;
  const Lead& lead_;
  IsTaken is_taken_;
  const Stopwatch stopwatch_;
  Failure failure_;
  int tries_per_case_ = 1;
  std::vector<std::pair<Case, Sighting>> seen_;
  std::vector<Lead> side_leads_;
};

}  // namespace

bool is_slow_to_show(const Failure& failure) {
  return failure.kind == FailureKind::hang || is_out_of_memory(failure);
}

Prober::Manner probing_for(const Failure& failure) {
  return {.with_short_patience = true,
          .only_for_launch_limits = failure.kind == FailureKind::launch,
          .is_frugal = is_out_of_memory(failure),
          // That run finds only stray accesses that have no source line.
          .skips_forked_run = failure.kind != FailureKind::memory || failure.has_source_site()};
}

Observe Conclusion::observer(Prober& prober, IsTaken is_taken) {
  // A GPU's context takes several times as long to make again.
  const int restart_cost = prober.target().module.uses_gpu ? 3 : 1;
  return [this, &prober, is_taken = std::move(is_taken), restart_cost,
          stopwatch = Stopwatch()](const Case& c) {
    if (stopwatch.seconds() > most_seconds_to_survey)
      return Sighting{.cost = Sighting::all_there_is};
    const Verdict verdict = prober.examine(c, probing_for(finding.failure));
    Sighting sighting = sighting_of(verdict, finding.failure, is_fatal);
    sighting.cost *= restart_cost;
    if (!verdict.has_failed()) return sighting;
    const bool is_counted = sighting.what == Sighting::What::failure;
    if (is_taken(verdict.failure, c)) {
      if (is_same_symptom(verdict.failure, finding.failure))
        sighting.what = Sighting::What::masking_failure;
    } else if (is_counted) {
      largest_error = std::max(largest_error, verdict.failure.error);
    } else {
      keep_if_new(side_leads, c, verdict);
    }
    return sighting;
  };
}

void Conclusion::state_rule() {
  finding.rule = survey.is_worth_stating() ? std::optional(survey.rule()) : std::nullopt;
  finding.rule_check = survey.check();
  finding.shapes = survey.map();
}

Conclusion shrink_failure(Prober& prober, const Lead& lead, const IsTaken& is_taken) {
  return Investigation(prober, lead, is_taken).shrink_it();
}

Conclusion replay_failure(Prober& prober, const Lead& lead) {
  return Investigation(prober, lead, nullptr).replay_it();
}

void map_region(Conclusion& conclusion, Prober& prober, const IsTaken& is_taken) {
  if (!conclusion.is_repeatable() ||
      conclusion.finding.smallest.input_elements() > largest_surveyed_case)
    return;
  const Stopwatch stopwatch;
  const Failure& failure = conclusion.finding.failure;
  const bool is_rounding = is_about_values(failure.kind) &&
                           (is_slight(failure) || failure.kind == FailureKind::precision);
  conclusion.survey.explore(conclusion.observer(prober, is_taken), is_rounding);
  // If learning the rule took all the time, checking it gets as much again.
  if (stopwatch.seconds() > most_seconds_to_survey)
    conclusion.survey.verify(conclusion.observer(prober, is_taken));
  conclusion.state_rule();
  conclusion.finding.seconds_to_investigate += stopwatch.seconds();
}

}  // namespace shapefuzz

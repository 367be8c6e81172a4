#include "fuzzers/triage/triage.hpp"

#include "fuzzers/generate/generate.hpp"
#include "fuzzers/matching/matching.hpp"
#include "fuzzers/shrink/shrinker.hpp"
#include "fuzzers/supervisor/resource_limits.hpp"
#include "fuzzers/triage/description.hpp"
#include "support/os/clocks.hpp"

namespace shapefuzz {
namespace {

constexpr int replays = 3;
// A failure that is seen to be intermittent is replayed more, so that its rate is better known and
// it is not lost.
constexpr int replays_if_flaky = 12;
// These limit the work on a huge or slow case. Most failures take well under a second for each.
constexpr double max_seconds_to_shrink = 25;
constexpr double max_seconds_to_map = 15;
// The slow passes of the shrinker mostly confirm what the quick ones found.
constexpr double max_seconds_without_progress = 8;
// Mapping a region makes hundreds of copies of the smallest case. At this size, the copying alone
// takes a minute.
constexpr int64_t max_mapped_elements = 4'000'000;
constexpr std::size_t max_other_failures = 6;
// While an intermittent failure is shrunk, each candidate gets this many chances to fail.
constexpr int tries_if_flaky = 3;
// These limit the memory taken by the candidates that are saved for the RegionMapper.
constexpr int64_t max_saved_elements = 10'000;
constexpr std::size_t max_saved_candidates = 200;
// An observation that ends the process costs one restart, or this many if it also takes a long
// wait.
constexpr int slow_observation_cost = 4;

// Whether a failure counts as the one whose region is sought.
bool is_sought(const Failure& seen, const Failure& sought) {
  if (!is_same_symptom(seen, sought)) return false;
  // A minor rounding error is the same fault whether it shows on simple values or only on hard
  // ones.
  if (is_minor(sought) && is_minor(seen))
    return seen.kind != FailureKind::special_value || sought.kind == seen.kind;
  // A kernel that is wrong on simple values is wrong on hard ones too, where that may be classed as
  // a precision failure.
  if (hardness_of(sought.kind) == 0 && seen.kind == FailureKind::precision)
    return !is_more_severe(seen, sought);
  // If the fault shows on simple values, the case's size decides whether its error is minor or
  // severe, so a milder error counts too. A severe precision error needs particular values, so
  // there the severity must match.
  return hardness_of(seen.kind) == hardness_of(sought.kind) && !is_more_severe(seen, sought) &&
         (hardness_of(sought.kind) == 0 || !is_more_severe(sought, seen));
}

// Classifies a verdict for the RegionMapper, which is mapping the `sought` failure.
Observation observation_of(const Verdict& verdict, const Failure& sought, bool is_fatal) {
  using enum Observation::What;
  const int cost = !ends_its_process(verdict) ? 0
                   : !verdict.has_failed() || is_slow_to_show(verdict.failure)
                       ? slow_observation_cost
                       : 1;
  if (verdict.has_failed()) {
    if (is_sought(verdict.failure, sought)) return {failure, cost};
    const bool is_milder = is_minor(verdict.failure) && hardness_of(sought.kind) > 0;
    return {(is_fatal && !verdict.was_fatal) || is_milder ? other_failure : masking_failure, cost};
  }
  // An empty output, or one that is not defined, cannot have wrong values whatever the fault.
  const bool could_have_failed = !is_about_outputs(sought.kind) || verdict.decided > 0;
  const bool has_returned =
      verdict.outcome == Outcome::passed ||
      (verdict.outcome == Outcome::undecided && (is_fatal || !is_about_outputs(sought.kind)));
  return {has_returned && could_have_failed ? pass : nothing, cost};
}

void keep_if_new(std::vector<FailingCase>& others, const Case& c, const Verdict& verdict) {
  const auto is_alike = [&](const FailingCase& failing_case) {
    return is_same_symptom(failing_case.verdict.failure, verdict.failure) &&
           !is_more_severe(verdict.failure, failing_case.verdict.failure);
  };
  // These cases run with the short timeout, so a hang is only a suspicion.
  if (verdict.failure.kind != FailureKind::hang && others.size() < max_other_failures &&
      std::ranges::none_of(others, is_alike))
    others.push_back({c, verdict});
}

class Triage {
 public:
  Triage(RemoteRunner& runner, const FailingCase& failing_case, IsTaken is_taken)
      : runner_(runner),
        contract_(*runner.target().contract),
        original_(failing_case),
        is_taken_(std::move(is_taken)),
        failure_(failing_case.verdict.failure) {}

  TriagedFailure shrink_and_describe() {
    Finding finding{.smallest = original_.c, .replays = replays_if_flaky};
    if (reproduce(finding.smallest)) shrink_and_confirm(finding);
    return conclude(std::move(finding));
  }

  TriagedFailure replay_and_describe() {
    Finding finding{.smallest = original_.c};
    confirm(finding);
    return conclude(std::move(finding));
  }

 private:
  bool is_late() const { return stopwatch_.seconds() > max_seconds_to_shrink; }

  bool is_repeat(const Verdict& verdict) const {
    return verdict.has_failed() && is_same_symptom(verdict.failure, failure_);
  }

  TriagedFailure conclude(Finding finding) {
    finding.failure = failure_;
    describe(finding, runner_, original_.c);
    const RegionMapper mapper(contract_, finding.smallest, original_.choices, failure_.kind);
    TriagedFailure triaged{std::move(finding), mapper, original_.verdict.was_fatal,
                           std::move(other_failures_),
                           std::max(failure_.error, original_.verdict.failure.error)};
    if (triaged.is_repeatable()) {
      for (const auto& [c, observation] : seen_) triaged.mapper.note(c, observation);
      if (is_about_outputs(failure_.kind))
        triaged.finding.actual = runner_.outputs(triaged.finding.smallest);
    }
    triaged.finding.seconds_to_investigate = stopwatch_.seconds();
    return triaged;
  }

  // Returns whether the case fails again in a fresh process. If it does not fail by itself, the
  // calls that came before it are added to `c.earlier`.
  bool reproduce(Case& c) {
    const auto fails_afresh = [&] {
      return is_repeat(runner_.run_case(c, {.in_fresh_process = true,
                                            .with_short_timeout = is_hang(failure_),
                                            .has_low_memory_limit = is_out_of_memory(failure_)}));
    };
    // Two failures are required, or an intermittent failure would be blamed on the earlier calls.
    const auto fails_twice = [&] {
      const bool has_failed = fails_afresh();
      return has_failed && fails_afresh();
    };
    if (fails_afresh()) return true;
    if (!original_.history.empty()) {
      const std::vector<Case> own = std::exchange(c.earlier, original_.history);
      if (fails_twice()) return true;
      c.earlier = own;
    }
    tries_per_case_ = tries_if_flaky;
    for (int attempt = 1; attempt < replays_if_flaky && !is_late(); ++attempt) {
      if (fails_afresh()) return true;
    }
    // Try each earlier call alone. The search ran two copies of the kernel, so the whole history
    // may not leave the same state here.
    const std::vector<Case> own = c.earlier;
    for (auto call = original_.history.rbegin();
         call != original_.history.rend() && !is_hang(failure_) && !is_late(); ++call) {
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
    // In a long-lived worker, a candidate may have failed only because of the cases before it.
    seen_.clear();
    finding.smallest = shrunk(original, true);
    if (confirm(finding)) return;
    finding.smallest = original;
    confirm(finding);
  }

  bool still_fails(const Case& candidate, bool in_fresh_process) {
    RemoteRunner::RunOptions options = probe_options_for(failure_);
    options.in_fresh_process = in_fresh_process;
    const Verdict verdict = runner_.run_case(candidate, options);
    if (verdict.has_failed() && is_taken_(verdict.failure, candidate)) return false;
    // Crashes are costly to observe, so those seen while shrinking are saved for the RegionMapper.
    // Wrong outputs are not, because shrinking simplifies values, which can hide a wrong answer.
    if (original_.verdict.was_fatal && candidate.input_elements() < max_saved_elements &&
        seen_.size() < max_saved_candidates)
      seen_.emplace_back(candidate, observation_of(verdict, failure_, true));
    if (!verdict.has_failed()) return false;
    if (!is_same_symptom(verdict.failure, failure_))
      keep_if_new(other_failures_, candidate, verdict);
    return update_if_same_failure(failure_, verdict);
  }

  Case shrunk(const Case& c, bool in_fresh_processes) {
    Stopwatch since_progress;
    const auto fails = [&](const Case& candidate) {
      for (int attempt = 0; attempt < tries_per_case_; ++attempt) {
        if (!still_fails(candidate, in_fresh_processes)) continue;
        since_progress = {};
        return true;
      }
      return false;
    };
    const auto should_stop = [&] {
      return is_late() || since_progress.seconds() > max_seconds_without_progress;
    };
    Case smallest = shrink(contract_, c, original_.choices, {fails, should_stop});
    if (failure_.kind != FailureKind::unwritten) return smallest;
    // Fresh memory often holds zeros. If zero were the right answer, the reproducer could pass
    // although the output is never written, so nonzero inputs are preferred.
    Case without_zeros = with_floats_edited(
        contract_, smallest, [](double value, int64_t) { return value == 0 ? 1 : value; });
    return fails(without_zeros) ? without_zeros : smallest;
  }

  // Replays the finding's case in fresh processes, and returns whether it failed at least once.
  bool confirm(Finding& finding) {
    // A hang or an out-of-memory failure is waited for in full, so it is replayed only once.
    const bool is_slow = is_slow_to_show(failure_);
    finding.replays = is_slow ? 1 : replays;
    finding.failed_replays = 0;
    for (int replay = 0; replay < finding.replays; ++replay) {
      const Verdict verdict = runner_.run_case(
          finding.smallest, {.in_fresh_process = true, .has_hung = is_hang(failure_)});
      if (is_repeat(verdict)) {
        if (!is_more_severe(failure_, verdict.failure)) failure_ = verdict.failure;
        ++finding.failed_replays;
      } else if (!is_slow) {
        finding.replays = replays_if_flaky;
      }
    }
    if (finding.failed_replays == 0) failure_ = original_.verdict.failure;
    return finding.failed_replays > 0;
  }

  RemoteRunner& runner_;
  const Contract& contract_;
  const FailingCase& original_;
  IsTaken is_taken_;
  const Stopwatch stopwatch_;
  Failure failure_;
  int tries_per_case_ = 1;
  std::vector<std::pair<Case, Observation>> seen_;
  std::vector<FailingCase> other_failures_;
};

}  // namespace

bool is_slow_to_show(const Failure& failure) {
  return failure.kind == FailureKind::hang || is_out_of_memory(failure);
}

RemoteRunner::RunOptions probe_options_for(const Failure& failure) {
  return {.with_short_timeout = true,
          .only_for_launch_limits = failure.kind == FailureKind::launch,
          .has_low_memory_limit = is_out_of_memory(failure),
          // The forked run finds only stray accesses that have no source line.
          .skips_forked_run = failure.kind != FailureKind::memory || failure.has_source_site()};
}

Verdict run_probe(RemoteRunner& runner, const Finding& finding, const Case& c) {
  constexpr int64_t far_larger = 4;
  const Contract& contract = *runner.target().contract;
  RemoteRunner::RunOptions options = probe_options_for(finding.failure);
  options.is_dispensable = work_of(contract, c) > far_larger * work_of(contract, finding.smallest);
  return runner.run_case(c, options);
}

Observe TriagedFailure::observer(RemoteRunner& runner, IsTaken is_taken) {
  const int restart_cost = runner.target().kind().traits().restart_cost;
  return [this, &runner, is_taken = std::move(is_taken), restart_cost,
          stopwatch = Stopwatch()](const Case& c) {
    if (stopwatch.seconds() > max_seconds_to_map)
      return Observation{.cost = Observation::out_of_time_cost};
    const Verdict verdict = run_probe(runner, finding, c);
    Observation observation = observation_of(verdict, finding.failure, is_fatal);
    observation.cost *= restart_cost;
    if (!verdict.has_failed()) return observation;
    const bool is_counted = observation.what == Observation::What::failure;
    if (is_taken(verdict.failure, c)) {
      if (is_same_symptom(verdict.failure, finding.failure))
        observation.what = Observation::What::masking_failure;
    } else if (is_counted) {
      largest_error = std::max(largest_error, verdict.failure.error);
    } else {
      keep_if_new(other_failures, c, verdict);
    }
    return observation;
  };
}

void TriagedFailure::copy_rule_to_finding() {
  finding.rule = mapper.is_worth_reporting() ? std::optional(mapper.rule()) : std::nullopt;
  finding.rule_check = mapper.check();
  finding.shapes = mapper.map();
}

TriagedFailure shrink_failure(RemoteRunner& runner, const FailingCase& failing_case,
                              const IsTaken& is_taken) {
  return Triage(runner, failing_case, is_taken).shrink_and_describe();
}

TriagedFailure replay_failure(RemoteRunner& runner, const FailingCase& failing_case) {
  return Triage(runner, failing_case, nullptr).replay_and_describe();
}

void map_region(TriagedFailure& triaged, RemoteRunner& runner, const IsTaken& is_taken) {
  if (!triaged.is_repeatable() || triaged.finding.smallest.input_elements() > max_mapped_elements)
    return;
  const Stopwatch stopwatch;
  const Failure& failure = triaged.finding.failure;
  const bool is_rounding = is_about_values(failure.kind) &&
                           (is_minor(failure) || failure.kind == FailureKind::precision);
  triaged.mapper.explore(triaged.observer(runner, is_taken), is_rounding);
  // If learning the rule took all the time, checking it gets as much again.
  if (stopwatch.seconds() > max_seconds_to_map)
    triaged.mapper.verify(triaged.observer(runner, is_taken));
  triaged.copy_rule_to_finding();
  triaged.finding.seconds_to_investigate += stopwatch.seconds();
}

}  // namespace shapefuzz

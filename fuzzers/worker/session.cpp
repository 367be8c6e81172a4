#include "fuzzers/worker/session.hpp"

#include "fuzzers/generate/generate.hpp"
#include "fuzzers/worker/sanitizer.hpp"
#include "support/os/clocks.hpp"

namespace shapefuzz {

Session::Session(const WorkerContext& context, const RegisteredTarget& plain,
                 const RegisteredTarget* traced)
    : context_(context),
      plain_(plain),
      traced_(traced),
      contract_(plain.signature, plain.capabilities()),
      runner_(contract_, context.handler) {}

Verdict Session::run_case(const Case& c, Mode mode) {
  const RegisteredTarget& target = mode == Mode::traced && traced_ != nullptr ? *traced_ : plain_;
  const Checks checks = mode == Mode::sampled || mode == Mode::traced ? Checks::single_run
                        : mode == Mode::unforked                      ? Checks::two_runs
                                                                      : Checks::all;
  // The flag is still set if the last repeat was abandoned as too costly.
  status().is_repeating.store(false, std::memory_order_relaxed);
  const Stopwatch stopwatch;
  const double compiled_before = context_.handler.seconds_compiling();
  const auto seconds_running = [&] {
    return stopwatch.seconds() - (context_.handler.seconds_compiling() - compiled_before);
  };
  Verdict verdict = runner_.run_case(target, c, checks);
  if (verdict.outcome == Outcome::discarded) return verdict;
  if (status().is_overdue.load(std::memory_order_relaxed)) {
    const double seconds = seconds_running();
    status().is_repeating = true;
    runner_.run_case(target, c, Checks::single_run);
    status().is_repeating = status().is_overdue = false;
    status().warm_up_seconds = std::max<double>(status().warm_up_seconds, seconds);
    has_been_called_ = true;
    return verdict;
  }

  WorkerStatus& shared = status();
  constexpr auto relaxed = std::memory_order_relaxed;
  if (!std::exchange(has_been_called_, true)) {
    shared.first_call_seconds = seconds_running();
  } else if (verdict.outcome == Outcome::passed) {
    shared.passing_seconds.store(shared.passing_seconds.load(relaxed) + seconds_running(), relaxed);
    shared.passing_work.store(
        shared.passing_work.load(relaxed) + shared.work.load(relaxed) + work_per_call, relaxed);
  }
  // A reference to the lambda saves an allocation for each case.
  const auto run_again = [&] { runner_.run_case(target, c, Checks::single_run); };
  // A stretched case keeps its memory, and is the last of its process.
  if (!verdict.has_failed() && !is_stretched(c))
    sanitizer::check_for_leaks(std::cref(run_again), mode < Mode::unforked);
  return verdict;
}

std::optional<Verdict> Session::run_within_budget(WorkBudget& budget, const Case& c, Mode mode) {
  std::optional<Verdict> verdict;
  const auto run = [&] { verdict = run_case(c, mode); };
  if (!context_.handler.run_within(budget, std::cref(run))) verdict.reset();
  return verdict;
}

Verdict Session::run_if_affordable(const Case& c, Mode mode, const Allowance& allowance) {
  budget_.allow(allowance);
  if (std::optional<Verdict> verdict = run_within_budget(budget_, c, mode))
    return std::move(*verdict);
  return {.outcome = Outcome::discarded, .note = budget_.refusal()};
}

Verdict Session::run_for_launch_limits(const Case& c) {
  for (const Case& earlier : c.earlier) run_case(earlier, Mode::sampled);
  WorkBudget budget = WorkBudget::minimal();
  return run_within_budget(budget, c, Mode::sampled).value_or(Verdict());
}

}  // namespace shapefuzz

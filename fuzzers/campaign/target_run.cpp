#include "fuzzers/campaign/target_run.hpp"

#include "fuzzers/campaign/corpus.hpp"
#include "fuzzers/campaign/large_search.hpp"
#include "fuzzers/generate/generate.hpp"
#include "fuzzers/supervisor/resource_limits.hpp"
#include "oracles/contract/admission.hpp"
#include "oracles/contract/variants.hpp"
#include "support/os/clocks.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

// With no time limit, a failure that cannot be avoided would restart the search for hours.
constexpr int max_restarts_without_time_limit = 300;
// How long a search may run past its time to finish a case that is not suspected of hanging.
constexpr double seconds_of_grace = 0.5;

// The same, while no case has yet shown that the kernel is right.
constexpr double seconds_of_grace_for_evidence = 60;

// Returns a listener that also sets `has_new` when a new failure is seen.
FindingListener noting_new(FindingListener listener, std::atomic<bool>& has_new) {
  listener.on_first_seen = [tell = listener.on_first_seen, &has_new](const Finding& finding) {
    has_new = true;
    return tell(finding);
  };
  return listener;
}

// Explains why none of a target's cases showed that it is right.
std::string lack_of_evidence(const Tally& tally, const std::string& note) {
  if (tally.cases == 0 && tally.undecided == 0)
    return "no case was checked" + (note.empty() ? "" : ": " + note);
  const auto share = [&](int64_t part) {
    return 100 * part / (tally.cases + tally.undecided + tally.unsupported);
  };
  return fmt::format(
      "no case gave evidence that it is right: {}% were empty, {}% invalid or unspecified, {}% "
      "unsupported{} and {}% undecided, and in any others the error bound was so wide that an "
      "output of zero, or of half the right answer, would have passed. If it is meant to be tested "
      "only for safety, add `with safety_only` to its signature",
      share(tally.empty), share(tally.invalid + tally.unspecified), share(tally.unsupported),
      tally.unsupported == 0 ? "" : " (" + note + ")", share(tally.undecided));
}

}  // namespace

TargetRun::TargetRun(const WorkerConfig& config, const Target& target,
                     std::span<const Finding> earlier, Path corpus, FindingListener listener)
    : config_(config),
      target_(target),
      corpus_(std::move(corpus)),
      findings_(target, earlier, noting_new(std::move(listener), has_new_finding_)),
      input_classes_(*target.contract),
      summary_{.name = target.name, .op = target.contract->op().name.str()} {}

template <class Action>
void TargetRun::with_runner(const Action& action) {
  const std::scoped_lock guard(findings_lock_);
  std::unique_lock stats_guard(stats_lock_);
  RemoteRunner runner(config_, target_, timing_);
  stats_guard.unlock();
  action(runner);
  stats_guard.lock();
  summary_.cpu_seconds += runner.stop();
}

template <class Work>
void TargetRun::keeping_errors(const Work& work) {
  const double cpu_before = seconds_on(CLOCK_THREAD_CPUTIME_ID);
  std::string error;
  try {
    work();
  } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch): what was done so far stands.
  } catch (const std::exception& exception) {
    error = exception.what();
  }
  const std::scoped_lock guard(stats_lock_);
  if (summary_.error.empty()) summary_.error = error;
  summary_.cpu_seconds += seconds_on(CLOCK_THREAD_CPUTIME_ID) - cpu_before;
}

void TargetRun::run(const Slice& slice) {
  keeping_errors([&] {
    std::filesystem::create_directories(corpus_);
    if (slice.is_first) {
      replay(slice.saved_cases);
      with_runner([&](RemoteRunner& runner) { findings_.check_baselines(runner); });
    }
    const std::vector<Variants> all = all_process_variants(*target_.contract);
    const auto count = static_cast<int64_t>(all.size());
    for (int64_t index = 0; index < count; ++index) {
      Slice share = slice;
      share.seed += index << 32;
      if (share.seconds) *share.seconds /= static_cast<double>(count);
      share.cases = slice.cases / count + (index < slice.cases % count ? 1 : 0);
      search(share, all[index]);
    }
    if (slice.is_first) search_large(slice);
  });
}

void TargetRun::replay(std::span<const Case> saved_cases) {
  RemoteRunner runner(config_, target_);
  for (std::size_t index = 0; index < saved_cases.size(); ++index) {
    if (saved_cases[index].op != target_.contract->op().name) continue;
    Case c = saved_cases[index];
    if (find_violation_in_saved(*target_.contract, c)) continue;
    Verdict verdict = runner.run_case(c, {});
    replayed_[index] = verdict.has_run() ? "" : "the target did not run it: " + verdict.note;
    take_verdict(std::move(c), std::move(verdict));
  }
  const std::scoped_lock guard(stats_lock_);
  summary_.cpu_seconds += runner.stop();
}

void TargetRun::take_verdict(Case c, Verdict verdict) {
  {
    const std::scoped_lock guard(stats_lock_);
    count(verdict, summary_.tally);
    if (verdict.has_run()) input_classes_.mark(c, verdict, checked_);
  }
  if (verdict.has_failed()) triage_failure({std::move(c), std::move(verdict)});
}

void TargetRun::search_large(const Slice& slice) {
  const bool is_declared = target_.contract->declared().large;
  if (!slice.tries_large && !is_declared && target_.contract->signature().typical.empty()) return;
  if (const std::scoped_lock guard(findings_lock_); findings_.is_full()) return;
  RemoteRunner runner(config_, target_);
  auto count_time = [&, counted = 0.0]() mutable {
    const double seconds = runner.stop();
    const std::scoped_lock guard(stats_lock_);
    summary_.cpu_seconds += seconds - std::exchange(counted, seconds);
  };
  const auto on_case = [&](Case c, Verdict verdict) {
    const bool has_checked = input_classes_.is_checked_by(verdict);
    // A finding states the time that it took to find.
    if (verdict.has_failed()) count_time();
    take_verdict(std::move(c), std::move(verdict));
    return has_checked;
  };
  const auto is_checked = [&](std::size_t size) {
    const std::scoped_lock guard(stats_lock_);
    return checked_.typical.test(size);
  };
  if (!has_new_finding_) search_typical_sizes(runner, slice.seed, is_checked, on_case);
  const LargeResults results = slice.tries_large || is_declared
                                   ? search_large_cases(runner, slice.seed, on_case)
                                   : LargeResults();
  count_time();
  const std::scoped_lock guard(stats_lock_);
  summary_.unreached = results.unreached;
  if (!results.has_checked_any && is_declared && !has_new_finding_)
    fail("it is declared `large`, and was not checked where {}", join(results.unreached));
}

void TargetRun::search(Slice& slice, const Variants& process_variants) {
  for (int restarts = 0; slice.cases > 0;) {
    const Ending ending = search_once(slice, process_variants);
    if (ending == Ending::finished) break;
    if (ending == Ending::cut_short) ++restarts;
    if (slice.seconds ? *slice.seconds <= 0 : restarts > max_restarts_without_time_limit) break;
    if (slice.is_enough(slice.cpu_seconds_searched)) break;
  }
}

TargetRun::Ending TargetRun::search_once(Slice& slice, const Variants& process_variants) {
  slice.seed = scramble(slice.seed + 1);
  WorkerRequest request{WorkerRequest::Verb::search,
                        target_.declaration.name,
                        {},
                        {.seed = slice.seed,
                         .max_cases = slice.cases,
                         .corpus = corpus_,
                         .process_variants = process_variants}};
  TimeoutPolicy policy;
  {
    const std::scoped_lock guard(findings_lock_, stats_lock_);
    if (findings_.is_full()) return Ending::finished;
    request.job.needs_evidence = checked_.cases == 0;
    request.job.needs_typical_sizes = input_classes_.lacks_typical_size(checked_);
    request.job.known_regions = findings_.known_regions(slice.seconds.has_value());
    request.job.max_case_elements = max_case_elements_;
    policy = {.timing = timing_,
              .uses_short_timeout = findings_.has_failure(is_hang),
              .may_skip_case = true,
              .has_low_memory_limit = findings_.has_failure(is_out_of_memory),
              .may_replace_worker = true};
  }

  const Stopwatch stopwatch;
  WorkerProcess worker(config_, target_.module, Copies::plain_and_traced,
                       target_.fork_server.get());
  WorkerStatus& status = worker.status();
  {
    const std::scoped_lock guard(stats_lock_);
    status.coverage.add(*coverage_);
  }
  int64_t cases_shown = 0;
  double seconds_shown = 0;
  double seconds_before_suspicion = 0;
  double seconds_building = 0;
  const auto seconds_searched = [&] { return stopwatch.seconds() - seconds_building; };
  const auto show_progress = [&] {
    if (status.is_building) seconds_building = stopwatch.seconds() - seconds_shown;
    const int64_t cases = status.cases_so_far;
    const double seconds = seconds_searched();
    cases_so_far_ += cases - std::exchange(cases_shown, cases);
    seconds_so_far_ += seconds - std::exchange(seconds_shown, seconds);
    note_edges(__atomic_load_n(&status.coverage.edges, __ATOMIC_RELAXED));
  };
  policy.on_wait = [&](bool is_call_suspect) {
    show_progress();
    if (!is_call_suspect) seconds_before_suspicion = seconds_searched();
    const double overtime =
        slice.seconds ? seconds_searched() - status.warm_up_seconds - *slice.seconds : -1;
    if (overtime >= 0 || slice.is_enough(slice.cpu_seconds_searched + worker.cpu_seconds()))
      status.should_stop = true;
    const bool lacks_evidence = status.owes_typical_sizes ||
                                (request.job.needs_evidence &&
                                 __atomic_load_n(&status.checked.cases, __ATOMIC_RELAXED) == 0);
    if (overtime > (lacks_evidence ? seconds_of_grace_for_evidence : seconds_of_grace) &&
        (cases_shown > 0 || lacks_evidence) && !is_call_suspect)
      throw Abandoned();
  };

  WorkerReply reply;
  const Verdict& verdict = reply.verdict;
  try {
    reply = worker.ask(request, policy);
  } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch): its cases still count.
  }
  const double cpu_seconds = worker.stop();
  show_progress();
  if (verdict.was_fatal) count(verdict, status.tally);
  // The first hang or out-of-memory failure is waited for in full, which could use up the target's
  // whole share. That wait counts as work on the finding, and is not charged to the slice.
  const bool was_waited_out =
      is_hang(verdict.failure) ? !policy.uses_short_timeout
                               : is_out_of_memory(verdict.failure) && !policy.has_low_memory_limit;
  if (slice.seconds)
    *slice.seconds -= was_waited_out ? seconds_before_suspicion : seconds_searched();
  slice.cases -= status.tally.cases;
  slice.cpu_seconds_searched += cpu_seconds;
  {
    const std::scoped_lock guard(findings_lock_, stats_lock_);
    for (std::size_t index = 0;
         index < std::min(request.job.known_regions.size(), status.repeats.size()); ++index)
      findings_.add_repeats(index, status.repeats[index]);
    summary_.tally += status.tally;
    summary_.cpu_seconds += cpu_seconds;
    timing_ = timing_.with(status);
    checked_.add(status.checked);
    coverage_->add(status.coverage);
    if (!verdict.note.empty()) last_note_ = verdict.note;
  }
  if (!verdict.has_failed() && !verdict.was_fatal && reply.disproved_region < 0)
    return Ending::finished;
  if (verdict.outcome == Outcome::discarded && worker.needs_restart() && status.tally.cases > 0)
    return Ending::restarted;

  FailingCase failing_case = failing_case_from(status, verdict, process_variants);
  if (verdict.has_failed()) {
    triage_failure(std::move(failing_case));
  } else if (reply.disproved_region >= 0) {
    with_runner([&](RemoteRunner& runner) {
      findings_.relearn_after_pass(runner, reply.disproved_region, failing_case.c);
    });
  } else {
    // The case was dropped without a failure, as when its reference is too slow, so later cases are
    // kept smaller.
    const std::scoped_lock guard(stats_lock_);
    max_case_elements_ = std::min(max_case_elements_, failing_case.c.input_elements() / 4);
  }
  return Ending::cut_short;
}

void TargetRun::note_edges(int64_t edges) {
  const std::scoped_lock guard(stats_lock_);
  std::vector<CoveragePoint>& points = summary_.coverage;
  if (edges <= (points.empty() ? 0 : points.back().edges)) return;
  // The points' times are spaced geometrically, so that a long search has few of them.
  if (points.size() > 1 && seconds_so_far_ < 1.5 * points[points.size() - 2].seconds)
    points.pop_back();
  points.push_back({seconds_so_far_, edges});
}

std::size_t TargetRun::corpus_size() const { return corpus_files(corpus_).size(); }

FailingCase TargetRun::failing_case_from(const WorkerStatus& status, const Verdict& verdict,
                                         const Variants& process_variants) const {
  FailingCase failing_case{.verdict = verdict};
  const std::uint64_t kept = std::min<std::uint64_t>(status.cases_begun, status.history.size());
  for (std::uint64_t number = status.cases_begun - kept; number < status.cases_begun; ++number) {
    const WorkerStatus::Choices& saved = status.history[number % status.history.size()];
    if (saved.is_traced !=
        status.history[(status.cases_begun - 1) % status.history.size()].is_traced)
      continue;
    RecordedSource source(decode(std::span(saved.bytes).first(saved.size)));
    Choices choose(source);
    set_variants(failing_case.history.emplace_back(generate(*target_.contract, choose).value()),
                 process_variants);
    failing_case.choices = choose.recording();
  }
  failing_case.c = std::move(failing_case.history.back());
  failing_case.history.pop_back();
  return failing_case;
}

void TargetRun::triage_failure(FailingCase failing_case) {
  std::unique_lock stats_guard(stats_lock_);
  input_classes_.mark(failing_case.c, failing_case.verdict, checked_);
  const double cpu_seconds = summary_.cpu_seconds;
  stats_guard.unlock();
  with_runner([&](RemoteRunner& runner) {
    findings_.triage(runner, std::move(failing_case), cpu_seconds);
  });
}

bool TargetRun::is_fixed(const Finding& earlier) {
  FailingCase failing_case{earlier.smallest};
  if (failing_case.c.op.empty() || find_violation_in_saved(*target_.contract, failing_case.c))
    return false;
  // Only the sanitizer and the device that found a fault can show that it is gone.
  const std::string sanitizer = earlier.sanitizer.empty() ? "address" : earlier.sanitizer;
  const bool can_tell = !earlier.is_fixed && sanitizer == name_of(target_.module.sanitizer) &&
                        earlier.device == target_.kind().traits().device &&
                        // An accepted intermittent one could pass by luck, and regress next time.
                        !(earlier.is_known && earlier.is_intermittent());
  const int replays = can_tell && earlier.is_intermittent() ? replays_of_a_flaky_finding : 1;
  with_runner([&](RemoteRunner& runner) {
    for (int replay = 0; replay < replays && failing_case.verdict.outcome == Outcome::passed;
         ++replay)
      failing_case.verdict = runner.run_case(failing_case.c, {.in_fresh_process = true});
    if (failing_case.verdict.has_failed())
      findings_.add_still_failing(runner, earlier, failing_case);
  });
  return can_tell && failing_case.verdict.outcome == Outcome::passed;
}

std::vector<const Finding*> TargetRun::check_fixed(std::span<const Finding> earlier) {
  std::vector<const Finding*> fixed;
  keeping_errors([&] {
    for (const Finding& finding : earlier) {
      if (finding.target == target_.name && summary_.error.empty() && !findings_.is_full() &&
          !findings_.has_found(finding) && is_fixed(finding))
        fixed.push_back(&finding);
    }
  });
  std::erase_if(fixed, [&](const Finding* finding) { return findings_.has_found(*finding); });
  return fixed;
}

void TargetRun::finish() {
  keeping_errors([&] { with_runner([&](RemoteRunner& runner) { findings_.finish(runner); }); });
}

TargetSummary TargetRun::summary() const {
  const std::scoped_lock guard(stats_lock_);
  TargetSummary summary = summary_;
  input_classes_.summarize(checked_, summary);
  if (!summary.coverage.empty())
    summary.coverage.push_back({seconds_so_far_, summary.coverage.back().edges});
  if (summary.error.empty() && checked_.cases == 0 && !has_new_finding_)
    summary.error = lack_of_evidence(summary.tally, last_note_);
  return summary;
}

}  // namespace shapefuzz

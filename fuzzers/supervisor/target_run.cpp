#include "fuzzers/supervisor/target_run.hpp"

#include <ctime>

#include "core/stopwatch.hpp"
#include "fuzzers/regions/edges.hpp"
#include "oracles/admission.hpp"
#include "oracles/generate.hpp"

namespace shapefuzz {
namespace {

// With no time limit, a failure that cannot be steered around would restart the search for hours.
constexpr int most_restarts_without_time_limit = 300;
// How long after its time is up a search may take to finish a case that is not suspect.
constexpr double seconds_of_grace = 0.5;

double thread_cpu_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

}  // namespace

TargetRun::TargetRun(const Workshop& workshop, const Target& target, std::span<const Finding> known,
                     Path corpus, OnFinding on_finding)
    : workshop_(workshop),
      target_(target),
      corpus_(std::move(corpus)),
      on_finding_(std::move(on_finding)),
      casebook_(target, known),
      summary_{.name = target.name} {}

void TargetRun::run(const Slice& slice) {
  const double cpu_before = thread_cpu_seconds();
  std::string error;
  try {
    std::filesystem::create_directories(corpus_);
    replay(slice.saved_cases);
    Slice rest = slice;
    for (int restarts = 0; rest.cases > 0 && search_once(rest); ++restarts) {
      if (rest.seconds ? *rest.seconds <= 0 : restarts == most_restarts_without_time_limit) break;
    }
  } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch): what was done so far stands.
  } catch (const std::exception& exception) {
    error = exception.what();
  }
  const std::scoped_lock guard(figures_lock_);
  if (summary_.error.empty()) summary_.error = error;
  summary_.cpu_seconds += thread_cpu_seconds() - cpu_before;
}

void TargetRun::replay(std::span<const Case> saved_cases) {
  Prober prober(workshop_, target_);
  for (const Case& saved : saved_cases) {
    if (saved.op != target_.contract->op().name) continue;
    Case c = saved;
    if (admit(*target_.contract, c)) continue;
    Verdict verdict = prober.examine(c, {});
    {
      const std::scoped_lock guard(figures_lock_);
      count(verdict, summary_.tally);
    }
    if (verdict.has_failed()) follow({std::move(c), std::move(verdict)});
  }
  const std::scoped_lock guard(figures_lock_);
  summary_.cpu_seconds += prober.stop();
}

bool TargetRun::search_once(Slice& slice) {
  slice.seed = scramble(slice.seed + 1);
  WorkerRequest request{WorkerRequest::Verb::search,
                        target_.declaration.name,
                        {},
                        {slice.seed, slice.cases, corpus_}};
  Patience patience;
  {
    const std::scoped_lock guard(casebook_lock_, figures_lock_);
    request.job.steering = casebook_.steering();
    patience = {pace_, casebook_.has_hang()};
  }

  const Stopwatch stopwatch;
  WorkerProcess worker(workshop_, target_.module, WorkerProcess::Copies::plain_and_traced);
  WorkerStatus& status = worker.status();
  int64_t cases_shown = 0;
  double seconds_shown = 0;
  const auto show_progress = [&] {
    const int64_t cases = status.cases_so_far;
    const double seconds = stopwatch.seconds();
    cases_so_far_ += cases - std::exchange(cases_shown, cases);
    seconds_so_far_ += seconds - std::exchange(seconds_shown, seconds);
  };
  patience.on_wait = [&](bool is_call_suspect) {
    show_progress();
    const double overtime = slice.seconds ? stopwatch.seconds() - *slice.seconds : -1;
    if (overtime >= 0) status.should_stop = true;
    if (overtime > seconds_of_grace && cases_shown > 0 && !is_call_suspect) throw Abandoned();
  };

  Verdict verdict;
  try {
    verdict = worker.ask(request, patience).verdict;
  } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch): its cases still count.
  }
  const double cpu_seconds = worker.stop();
  show_progress();
  if (verdict.was_fatal) ++status.tally.cases;
  if (slice.seconds) *slice.seconds -= stopwatch.seconds();
  slice.cases -= status.tally.cases;
  {
    const std::scoped_lock guard(figures_lock_);
    summary_.tally += status.tally;
    summary_.cpu_seconds += cpu_seconds;
    pace_ = pace_.with(status);
    edges_reached_ |= status.edges_reached;
    if (!verdict.note.empty()) last_note_ = verdict.note;
  }
  if (verdict.has_failed()) follow(lead_from(status, verdict));
  return verdict.has_failed();
}

Lead TargetRun::lead_from(const WorkerStatus& status, const Verdict& verdict) const {
  Lead lead{.verdict = verdict};
  const std::uint64_t kept = std::min<std::uint64_t>(status.cases_begun, status.history.size());
  for (std::uint64_t number = status.cases_begun - kept; number < status.cases_begun; ++number) {
    const WorkerStatus::Choices& saved = status.history[number % status.history.size()];
    RecordedSource source(decode(std::span(saved.bytes).first(saved.size)));
    Choices choose(source);
    lead.history.push_back(generate(*target_.contract, choose).value());
    lead.choices = choose.recording();
  }
  lead.c = std::move(lead.history.back());
  lead.history.pop_back();
  return lead;
}

void TargetRun::follow(Lead lead) {
  const std::scoped_lock guard(casebook_lock_);
  std::unique_lock figures(figures_lock_);
  Edges(*target_.contract).mark(lead.c, edges_reached_);
  Prober prober(workshop_, target_, pace_);
  figures.unlock();

  std::optional<Finding> finding = casebook_.file(prober, std::move(lead));
  figures.lock();
  summary_.cpu_seconds += prober.stop();
  figures.unlock();
  if (finding) on_finding_(std::move(*finding));
}

TargetSummary TargetRun::summary() const {
  const std::scoped_lock guard(figures_lock_);
  TargetSummary summary = summary_;
  summary.unreached = Edges(*target_.contract).missing_from(edges_reached_);
  if (summary.error.empty() && summary.tally.cases == 0) {
    summary.error = "no case was checked" + (last_note_.empty() ? "" : ": " + last_note_);
  }
  return summary;
}

}  // namespace shapefuzz

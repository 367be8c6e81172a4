#include "fuzzers/worker/search.hpp"

#include <unistd.h>

#include "fuzzers/generate/generate.hpp"
#include "fuzzers/matching/matching.hpp"
#include "fuzzers/regions/input_classes.hpp"
#include "fuzzers/worker/coverage.hpp"
#include "fuzzers/worker/planner.hpp"
#include "oracles/contract/variants.hpp"

extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv,
                                   int (*test)(const std::uint8_t*, std::size_t));

namespace shapefuzz {
namespace {

// The values that a test function returns to tell libFuzzer whether an input may join the corpus.
constexpr int may_be_kept = 0;
constexpr int not_to_be_kept = -1;

// After this many cases from one parent, libFuzzer gets a turn and may choose another.
constexpr int cases_per_parent = 16;
// The share of cases that are run a second time, with different bytes in their outputs.
constexpr int rerun_percent = 6;
// Costlier cases stay out of the corpus, because every restart runs the whole corpus again.
constexpr int64_t largest_kept_work = 400'000;
// However short its time, a target gets a few cases.
constexpr int64_t min_cases = 20;
// The search gives up after this many consecutive cases that neither pass nor fail.
constexpr int64_t max_unjudged_in_a_row = 200'000;
// Once its time is up, it stops waiting for `min_cases` after this many.
constexpr int64_t max_unjudged_after_time = 100 * min_cases;
// A case is discarded if its recording might not fit, at this estimate of the size of a choice.
constexpr std::size_t bytes_per_choice = 5;
// A right target gives evidence in its first few cases, unless the signature makes that rare.
constexpr int64_t max_tries_for_evidence = 2000;

class Search {
 public:
  Search(Session& session, const SearchJob& job)
      : session_(session),
        status_(session.status()),
        job_(job),
        planner_(session.contract(), job.seed, job.needs_typical_sizes),
        random_(~job.seed),
        input_classes_(session.contract()) {
    const std::vector<Feature> features = features_of(session.contract());
    for (const KnownRegion& known : job.known_regions) {
      matchers_.emplace_back(known.scope, features);
      avoided_.emplace_back(known.avoided, features);
    }
  }

  // Acts as libFuzzer's mutator. One iteration of libFuzzer's loop costs as much as a small case,
  // so most cases are run right here. libFuzzer is handed only those that reach something new,
  // those to be traced, and a sample from which to weigh its corpus.
  std::size_t mutate(std::span<std::uint8_t> buffer, std::size_t size) {
    const Buffer<int64_t> parent = decode(buffer.first(size));
    for (int turn = 1;; ++turn) {
      status_.owes_typical_sizes = planner_.owes_typical_sizes();
      Plan plan = planner_.next(parent);
      const int64_t features = kept_.features;
      const bool is_shown = turn == cases_per_parent || plan.is_worth_tracing;
      if (!is_shown) {
        clear_counters();
        attempt(plan);
        if (kept_.features == features) continue;
        new_counters_ = saved_counters();
      }
      size = encode(plan.choices, buffer);
      if (is_shown) planned_ = std::move(plan);
      return std::max<std::size_t>(size, 1);
    }
  }

  // Acts as libFuzzer's test function. If `mutate` has run the input already, its counters are
  // restored and it is not run again.
  int test(std::span<const std::uint8_t> bytes) {
    if (!new_counters_.empty()) {
      restore_counters(std::exchange(new_counters_, {}));
      return may_be_kept;
    }
    std::optional<Plan> plan = std::exchange(planned_, std::nullopt);
    if (!plan) {
      RecordedSource source(decode(bytes));
      plan = plan_from(session_.contract(), source);
    }
    return attempt(*plan);
  }

 private:
  int attempt(Plan& plan) {
    if (status_.cases_begun == 0) CrashHandler::watch_for_exit();
    if (is_over()) finish({});
    ++attempts_;
    ++unjudged_in_a_row_;
    charge(work_per_call);
    if (!plan.c || plan.choices.size() * bytes_per_choice > max_recording_bytes ||
        plan.c->input_elements() > job_.max_case_elements) {
      ++status_.tally.discarded;
      if (plan.c) charge(plan.c->input_elements());
      return not_to_be_kept;
    }
    set_variants(*plan.c, job_.process_variants);
    if (should_avoid(*plan.c)) {
      ++status_.tally.avoided;
      charge(plan.c->input_elements());
      return not_to_be_kept;
    }
    return run(plan);
  }

  bool is_over() const {
    if (job_.needs_evidence && status_.checked.cases == 0 && attempts_ < max_tries_for_evidence)
      return false;
    const bool has_had_enough =
        status_.tally.cases >= min_cases || unjudged_in_a_row_ > max_unjudged_after_time;
    return status_.tally.cases >= job_.max_cases || unjudged_in_a_row_ > max_unjudged_in_a_row ||
           (status_.should_stop && has_had_enough && !status_.owes_typical_sizes);
  }

  void charge(int64_t work) {
    planner_.charge(work);
    work_done_ += work;
  }

  // Whether to skip a case that is expected to end the process. Once enough work has been done, a
  // region's cases are all run, until one does end the process.
  bool should_avoid(const Case& c) {
    sampled_region_ = -1;
    for (int index = 0; index < avoided_.size(); ++index) {
      const KnownRegion& known = job_.known_regions[index];
      if (known.work_between_samples == 0 || !avoided_[index].contains(c) ||
          !matchers_[index].contains(c))
        continue;
      if (work_done_ < known.work_between_samples) return true;
      if (known.stops_on_pass) sampled_region_ = index;
    }
    return false;
  }

  // Whether the failure is within a known region. If so, it is counted there.
  bool is_repeat(const Failure& failure, const Case& c) {
    for (std::size_t index = 0; index < matchers_.size(); ++index) {
      if (!matchers_[index].covers(failure, c)) continue;
      if (index < status_.repeats.size()) {
        Repeats& repeats = status_.repeats[index];
        repeats = {repeats.count + 1, std::max(repeats.largest_error, failure.error)};
      }
      return true;
    }
    return false;
  }

  int run(const Plan& plan) {
    const Case& c = *plan.c;
    WorkerStatus::Choices& in_flight =
        status_.history[status_.cases_begun % status_.history.size()];
    in_flight.size = encode(plan.choices, in_flight.bytes);
    ++status_.cases_begun;

    using enum Session::Mode;
    const bool is_traced =
        plan.is_worth_tracing && (session_.has_traced_copy() || are_comparisons_reported());
    in_flight.is_traced = is_traced;
    const bool is_rerun = status_.cases_begun <= min_cases || random_.chance(rerun_percent);
    if (is_traced) ComparisonLog::record();
    const Verdict verdict = session_.run_if_affordable(c,
                                                       is_traced  ? traced
                                                       : is_rerun ? sampled_with_rerun
                                                                  : sampled,
                                                       plan.allowance);
    if (is_traced) planner_.comparisons().collect(plan.choices);

    const int64_t work =
        std::max(session_.simulated_work(), verdict.outcome == Outcome::discarded
                                                ? c.input_elements()
                                                : status_.work.load(std::memory_order_relaxed));
    charge(work);
    if (verdict.outcome == Outcome::discarded) planner_.postpone();
    count(verdict, status_.tally);
    status_.cases_so_far.store(status_.tally.cases, std::memory_order_relaxed);
    if (verdict.has_failed() && !is_repeat(verdict.failure, c)) finish(verdict);
    if (verdict.outcome == Outcome::passed && sampled_region_ >= 0)
      finish(verdict, sampled_region_);
    if (verdict.has_run()) input_classes_.mark(c, verdict, status_.checked);
    if (verdict.outcome != Outcome::passed && !verdict.has_failed()) {
      last_note_ = verdict.note;
      return not_to_be_kept;
    }
    unjudged_in_a_row_ = 0;
    const bool is_keepable = work <= largest_kept_work && !verdict.has_failed();
    const int64_t features = kept_.features;
    if (is_keepable) note_coverage(c, verdict, kept_);
    if (!is_keepable || kept_.features > features) note_coverage(c, verdict, status_.coverage);
    return is_keepable ? may_be_kept : not_to_be_kept;
  }

  [[noreturn]] void finish(Verdict verdict, int disproved_region = -1) const {
    verdict.note = last_note_;
    send(channel_descriptor,
         WorkerReply{.verdict = std::move(verdict), .disproved_region = disproved_region});
    _exit(0);
  }

  Session& session_;
  WorkerStatus& status_;
  const SearchJob& job_;
  Planner planner_;
  Random random_;
  InputClasses input_classes_;
  // Each has one entry for each of the job's known regions.
  std::vector<Matcher> matchers_;
  std::vector<Region> avoided_;
  // The plan of libFuzzer's next input or, if that has been run already, the counters that it left.
  std::optional<Plan> planned_;
  Buffer<std::uint8_t> new_counters_;
  // The coverage of the cases that libFuzzer may keep in its corpus.
  Coverage kept_{};
  int64_t work_done_ = 0;
  int sampled_region_ = -1;
  int64_t attempts_ = 0;
  int64_t unjudged_in_a_row_ = 0;
  std::string last_note_;
};

// This is global because libFuzzer's callbacks take no context argument.
Search* current = nullptr;

}  // namespace

void search(Session& session, const SearchJob& job) {
  Search state(session, job);
  current = &state;

  // The supervisor keeps time and watches memory, and the CrashHandler takes the signals.
  std::vector<std::string> arguments = {"shapefuzz-worker",   "-verbosity=0",
                                        "-print_funcs=0",     "-reload=0",
                                        "-timeout=0",         "-rss_limit_mb=0",
                                        "-malloc_limit_mb=0", "-detect_leaks=0",
                                        "-len_control=0",     "-report_slow_units=1000000"};
  for (const char* signal :
       {"segv", "bus", "abrt", "ill", "fpe", "int", "term", "xfsz", "usr1", "usr2"})
    arguments.push_back(fmt::format("-handle_{}=0", signal));
  arguments.push_back(fmt::format("-seed={}", job.seed % INT32_MAX + 1));
  arguments.push_back(fmt::format("-max_len={}", max_recording_bytes));
  arguments.push_back(job.corpus);

  std::vector<char*> pointers;
  pointers.reserve(arguments.size());
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  int count = static_cast<int>(pointers.size());
  char** first = pointers.data();
  LLVMFuzzerRunDriver(&count, &first, [](const std::uint8_t* bytes, std::size_t size) {
    return current->test({bytes, size});
  });
  fail("libFuzzer stopped by itself");
}

}  // namespace shapefuzz

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size,
                                               std::size_t capacity, unsigned /*seed*/) {
  return shapefuzz::current->mutate({bytes, capacity}, size);
}

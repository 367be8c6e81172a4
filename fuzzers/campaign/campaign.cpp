#include "fuzzers/campaign/campaign.hpp"

#include <condition_variable>
#include <deque>
#include <numeric>
#include <thread>

#include "fuzzers/campaign/target_run.hpp"
#include "support/os/in_parallel.hpp"
#include "support/os/interruption.hpp"

namespace shapefuzz {
namespace {

// A slice of one target's time, and when it starts within a round.
struct ScheduledSlice {
  int64_t start;
  std::size_t target;
  Slice slice;
};

// With `favours_coverage`, the time is split into this many rounds. A target whose corpus grew in
// one round gets this many times the usual share of the next.
constexpr int rounds_by_coverage = 4;
constexpr int64_t weight_while_gaining = 8;

// One pass over the targets.
struct Round {
  int number = 0;
  std::optional<double> seconds;
  std::vector<int64_t> weights;
};

// Lays the targets' shares end to end across the jobs' time, and splits a share that runs from one
// job into the next. So every core is busy to the end, whether there are more targets than cores or
// fewer.
std::deque<ScheduledSlice> schedule(const std::vector<Target>& targets,
                                    const CampaignOptions& options, const Round& round) {
  // To keep to integers, time is counted in units in which one job has the sum of the weights, and
  // a target's share is its weight times the number of jobs.
  const int64_t job_time = std::reduce(round.weights.begin(), round.weights.end());
  std::deque<ScheduledSlice> slices;
  int64_t position = 0;
  for (std::size_t target = 0; target < targets.size(); ++target) {
    const int64_t share = options.jobs * round.weights[target];
    for (int64_t done = 0; done < share;) {
      const int64_t start = position % job_time;
      const int64_t length = std::min(share - done, job_time - start);
      Slice slice{
          .seed = combine(combine(options.seed + round.number, stable_hash(targets[target].name)),
                          done)};
      if (round.seconds)
        slice.seconds =
            *round.seconds * static_cast<double>(length) / static_cast<double>(job_time);
      if (options.cases)
        slice.cases = *options.cases * (done + length) / share - *options.cases * done / share;
      slice.is_first = done == 0 && round.number == 0;
      slice.saved_cases = options.saved_cases;
      slice.tries_large = options.tries_large;
      slices.push_back({start, target, slice});
      done += length;
      position += length;
    }
  }
  std::ranges::sort(slices, {}, [](const ScheduledSlice& scheduled) {
    return std::tuple(scheduled.start, scheduled.target, scheduled.slice.seed);
  });
  return slices;
}

class Campaign {
 public:
  Campaign(const WorkerConfig& config, const std::vector<Target>& targets,
           const CampaignOptions& options, const CampaignListener& listener)
      : targets_(targets), options_(options), listener_(listener), results_{.runs = {options.run}} {
    results_.runs[0].is_finished = false;
    for (const Finding& earlier : options.earlier)
      (earlier.is_fixed ? results_.fixed_earlier : results_.not_checked).push_back(earlier);
    const Path corpus = options.corpus.empty() ? scratch_.path() : options.corpus;
    const FindingListener to_this{[this](const Finding& finding) { add(finding); },
                                  [this](const Finding& finding) { return add_unshrunk(finding); },
                                  [this](const Finding& finding) { remove_unshrunk(finding); },
                                  options.fails_fast};
    for (const Target& target : targets) {
      runs_.emplace_back(config, target, options.earlier,
                         std::filesystem::absolute(corpus / target.name), to_this);
    }
  }

  RunResults run() {
    const int rounds = options_.favours_coverage && !options_.cases ? rounds_by_coverage : 1;
    Round round{.seconds = options_.seconds, .weights = std::vector<int64_t>(targets_.size(), 1)};
    if (round.seconds) *round.seconds /= rounds;
    for (; round.number < rounds; ++round.number) {
      std::vector<std::size_t> sizes(runs_.size());
      std::ranges::transform(runs_, sizes.begin(), &TargetRun::corpus_size);
      run_round(round);
      for (std::size_t target = 0; target < runs_.size(); ++target)
        round.weights[target] =
            runs_[target].corpus_size() > sizes[target] ? weight_while_gaining : 1;
    }
    in_parallel(runs_.size(), options_.jobs, [&](std::size_t target) { conclude(runs_[target]); });
    results_.findings.clear();
    for (const TargetRun& run : runs_)
      std::ranges::move(run.findings(), std::back_inserter(results_.findings));
    summarize();
    report_cases_not_run();
    results_.runs[0].is_finished = !is_interrupted() && !has_failed_fast_;
    return std::move(results_);
  }

 private:
  void run_round(const Round& round) {
    std::vector<std::jthread> jobs;
    jobs.reserve(options_.jobs);
    std::unique_lock guard(lock_);
    slices_ = schedule(targets_, options_, round);
    jobs_at_work_ = options_.jobs;
    for (int job = 0; job < options_.jobs; ++job) jobs.emplace_back([this] { work(); });
    while (!job_done_.wait_for(guard, std::chrono::milliseconds(100),
                               [&] { return jobs_at_work_ == 0; }))
      listener_.on_progress(progress());
  }

  void work() {
    std::unique_lock guard(lock_);
    while (!slices_.empty() && !is_interrupted() && !has_failed_fast_) {
      ScheduledSlice scheduled = slices_.front();
      scheduled.slice.is_enough = [this](double) { return has_failed_fast_.load(); };
      slices_.pop_front();
      running_.push_back(targets_[scheduled.target].name);
      guard.unlock();
      runs_[scheduled.target].run(scheduled.slice);
      guard.lock();
      running_.erase(std::ranges::find(running_, targets_[scheduled.target].name));
    }
    --jobs_at_work_;
    job_done_.notify_all();
  }

  // Adds the finding to the results, replacing any that has the same id.
  void put(const Finding& finding) {
    const auto is_replaced = [&](const Finding& other) { return other.id == finding.id; };
    std::erase_if(results_.findings, is_replaced);
    std::erase_if(results_.not_checked, is_replaced);
    std::erase_if(results_.fixed_earlier, is_replaced);
    results_.findings.push_back(finding);
    summarize();
  }

  void add(const Finding& finding) {
    const std::scoped_lock guard(lock_);
    put(finding);
    listener_.on_finding(finding, results_);
  }

  bool add_unshrunk(const Finding& finding) {
    const std::scoped_lock guard(lock_);
    if (options_.fails_fast && has_failed_fast_.exchange(true)) return false;
    put(finding);
    listener_.on_first_seen(finding, results_);
    return true;
  }

  void remove_unshrunk(const Finding& finding) {
    const std::scoped_lock guard(lock_);
    std::erase_if(results_.findings, [&](const Finding& other) { return other.id == finding.id; });
    listener_.on_replaced(finding, results_);
  }

  void conclude(TargetRun& run) {
    if (is_interrupted()) return;
    const std::vector<const Finding*> fixed =
        has_failed_fast_ ? std::vector<const Finding*>() : run.check_fixed(options_.earlier);
    run.finish();
    const std::scoped_lock guard(lock_);
    for (const Finding* earlier : fixed) {
      std::erase_if(results_.not_checked,
                    [&](const Finding& other) { return other.id == earlier->id; });
      Finding& finding = results_.fixed.emplace_back(*earlier);
      finding.is_fixed = true;
      finding.baseline.clear();
      ++finding.times_fixed;
    }
    std::ranges::sort(results_.fixed, {}, &Finding::id);
  }

  void summarize() {
    results_.targets.clear();
    for (const TargetRun& run : runs_) results_.targets.push_back(run.summary());
    // A target that had no time to run is not reported as lacking evidence.
    if (has_failed_fast_)
      std::erase_if(results_.targets, [](const TargetSummary& target) {
        return !target.error.empty() && target.tally.evidence == 0;
      });
  }

  // If no target ran a required case, gives an error to a target that declined it.
  void report_cases_not_run() {
    for (std::size_t index = 0; index < options_.required_cases.size() && !has_failed_fast_;
         ++index) {
      std::optional<std::size_t> declining;
      bool has_run = options_.required_cases[index].empty();
      for (std::size_t target = 0; target < runs_.size(); ++target) {
        const auto found = runs_[target].replayed().find(index);
        if (found == runs_[target].replayed().end()) continue;
        has_run |= found->second.empty();
        declining = target;
      }
      if (!has_run && declining && results_.targets[*declining].error.empty())
        results_.targets[*declining].error =
            options_.required_cases[index] + ": " + runs_[*declining].replayed().at(index);
    }
  }

  Progress progress() const {
    Progress now{.findings = results_.findings.size(), .running = running_};
    double seconds = 0;
    for (const TargetRun& run : runs_) {
      now.cases += run.cases_so_far();
      seconds += run.seconds_so_far();
    }
    const double by_time = options_.seconds ? seconds / (*options_.seconds * options_.jobs) : 0;
    const double by_cases = options_.cases ? static_cast<double>(now.cases) /
                                                 static_cast<double>(*options_.cases) /
                                                 static_cast<double>(runs_.size())
                                           : 0;
    now.fraction_done = std::min(std::max(by_time, by_cases), 1.0);
    return now;
  }

  const std::vector<Target>& targets_;
  const CampaignOptions& options_;
  const CampaignListener& listener_;
  ScratchFolder scratch_;
  std::deque<TargetRun> runs_;

  std::mutex lock_;
  std::condition_variable job_done_;
  std::deque<ScheduledSlice> slices_;
  int jobs_at_work_ = 0;
  std::atomic<bool> has_failed_fast_ = false;
  std::vector<std::string> running_;
  RunResults results_;
};

}  // namespace

RunResults run_campaign(const WorkerConfig& config, const std::vector<Target>& targets,
                        const CampaignOptions& options, const CampaignListener& listener) {
  return Campaign(config, targets, options, listener).run();
}

}  // namespace shapefuzz

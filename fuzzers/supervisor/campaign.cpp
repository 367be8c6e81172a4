#include "fuzzers/supervisor/campaign.hpp"

#include <condition_variable>
#include <deque>
#include <thread>

#include "fuzzers/supervisor/interruption.hpp"
#include "fuzzers/supervisor/target_run.hpp"

namespace shapefuzz {
namespace {

struct Booking {
  int64_t start;
  std::size_t target;
  Slice slice;
};

// Lays the targets end to end across the jobs' time, and cuts one in two where it wraps around. So
// every core is busy to the end, whether there are more targets than cores or fewer.
std::deque<Booking> schedule(const std::vector<Target>& targets, const CampaignOptions& options) {
  // In these units a target's share is `jobs` long, and a job's time is `count` long.
  const auto count = static_cast<int64_t>(targets.size());
  const int64_t jobs = options.jobs;
  std::deque<Booking> bookings;
  for (int64_t target = 0; target < count; ++target) {
    for (int64_t done = 0; done < jobs;) {
      const int64_t start = (target * jobs + done) % count;
      const int64_t length = std::min(jobs - done, count - start);
      Slice slice{.seed = combine(combine(options.seed, stable_hash(targets[target].name)), done)};
      if (options.seconds)
        slice.seconds = *options.seconds * static_cast<double>(length) / static_cast<double>(count);
      if (options.cases)
        slice.cases = *options.cases * (done + length) / jobs - *options.cases * done / jobs;
      if (done == 0) slice.saved_cases = options.saved_cases;
      bookings.push_back({start, static_cast<std::size_t>(target), slice});
      done += length;
    }
  }
  std::ranges::sort(bookings, {}, [](const Booking& booking) {
    return std::tuple(booking.start, booking.target, booking.slice.seed);
  });
  return bookings;
}

class Campaign {
 public:
  Campaign(const Workshop& workshop, const std::vector<Target>& targets,
           const CampaignOptions& options, const CampaignListener& listener)
      : targets_(targets),
        options_(options),
        listener_(listener),
        bookings_(schedule(targets, options)),
        results_{.not_checked = options.known} {
    const Path corpus = options.corpus.empty() ? scratch_.path() : options.corpus;
    for (const Target& target : targets) {
      runs_.emplace_back(workshop, target, options.known,
                         std::filesystem::absolute(corpus / target.name),
                         [this](const Finding& finding) { add(finding); });
    }
  }

  RunResults run() {
    std::vector<std::jthread> jobs;
    jobs.reserve(options_.jobs);
    std::unique_lock guard(lock_);
    jobs_at_work_ = options_.jobs;
    for (int job = 0; job < options_.jobs; ++job) jobs.emplace_back([this] { work(); });
    while (!job_done_.wait_for(guard, std::chrono::milliseconds(100),
                               [&] { return jobs_at_work_ == 0; }))
      listener_.on_progress(progress());
    guard.unlock();
    review_known();
    results_.findings.clear();
    for (const TargetRun& run : runs_)
      std::ranges::move(run.findings(), std::back_inserter(results_.findings));
    summarize();
    return std::move(results_);
  }

 private:
  void work() {
    std::unique_lock guard(lock_);
    while (!bookings_.empty() && !is_interrupted()) {
      const Booking booking = bookings_.front();
      bookings_.pop_front();
      running_.push_back(targets_[booking.target].name);
      guard.unlock();
      runs_[booking.target].run(booking.slice);
      guard.lock();
      running_.erase(std::ranges::find(running_, targets_[booking.target].name));
    }
    --jobs_at_work_;
    job_done_.notify_all();
  }

  void add(const Finding& finding) {
    const std::scoped_lock guard(lock_);
    const auto is_replaced = [&](const Finding& other) { return other.id == finding.id; };
    std::erase_if(results_.findings, is_replaced);
    std::erase_if(results_.not_checked, is_replaced);
    results_.findings.push_back(finding);
    summarize();
    listener_.on_finding(finding, results_);
  }

  void review_known() {
    for (const Finding& known : options_.known) {
      const auto target = std::ranges::find(targets_, known.target, &Target::name);
      if (target == targets_.end() || is_interrupted()) continue;
      const TargetRun::Standing standing = runs_[target - targets_.begin()].review(known);
      if (standing == TargetRun::Standing::not_checked) continue;
      std::erase_if(results_.not_checked,
                    [&](const Finding& other) { return other.id == known.id; });
      if (standing == TargetRun::Standing::fixed) results_.fixed.push_back(known);
    }
  }

  void summarize() {
    results_.targets.clear();
    for (const TargetRun& run : runs_) results_.targets.push_back(run.summary());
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
  std::deque<Booking> bookings_;
  int jobs_at_work_ = 0;
  std::vector<std::string> running_;
  RunResults results_;
};

}  // namespace

RunResults run_campaign(const Workshop& workshop, const std::vector<Target>& targets,
                        const CampaignOptions& options, const CampaignListener& listener) {
  return Campaign(workshop, targets, options, listener).run();
}

}  // namespace shapefuzz

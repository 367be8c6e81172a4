// The fuzzing of one target: searches that are restarted after each failure, and what they found.
#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "fuzzers/regions/input_classes.hpp"
#include "fuzzers/triage/finding_set.hpp"

namespace shapefuzz {

// A part of one target's share of a run, for one thread.
struct Slice {
  std::optional<double> seconds;
  int64_t cases = INT64_MAX;
  std::uint64_t seed = 0;
  // Whether it begins with the known findings' baselines, and with these cases. Those that the
  // target does not admit are passed over.
  bool is_first = false;
  std::span<const Case> saved_cases;
  // Ends the slice early. It is asked often, with the CPU time that the slice's searches have had.
  std::function<bool(double cpu_seconds)> is_enough = [](double) { return false; };
  double cpu_seconds_searched = 0;
};

// Several threads may run slices of one target at once.
class TargetRun {
 public:
  TargetRun(const WorkerConfig& config, const Target& target, std::span<const Finding> earlier,
            Path corpus, FindingListener listener);

  // An Error ends this target's run, and is kept in its summary.
  void run(const Slice& slice);

  // After the last slice: runs the case of each earlier finding that the search did not meet, and
  // returns those that are fixed.
  std::vector<const Finding*> review(std::span<const Finding> earlier);
  // After that: settles what accepting each new finding will excuse.
  void finish();

  std::vector<Finding> findings() const { return findings_.findings(); }
  // For each of the saved cases that the target admits, by its index: why it was not run, or "".
  const std::map<std::size_t, std::string>& replayed() const { return replayed_; }
  TargetSummary summary() const;
  // The inputs that have been worth keeping.
  std::size_t corpus_size() const;
  int64_t cases_so_far() const { return cases_so_far_; }
  // Not counting the time spent on findings.
  double seconds_so_far() const { return seconds_so_far_; }

 private:
  template <class Work>
  void keeping_errors(const Work& work);
  bool is_fixed(const Finding& earlier);
  void replay(std::span<const Case> saved_cases);
  // `settled` are the variants that every case of a process shares.
  void search(Slice& slice, const Variants& settled);
  enum class Ending : std::uint8_t { finished, cut_short, restarted };
  // Takes what it used from the slice.
  Ending search_once(Slice& slice, const Variants& settled);
  FailingCase failing_case_from(const WorkerStatus& status, const Verdict& verdict,
                                const Variants& settled) const;
  template <class Inquire>
  void with_runner(const Inquire& inquire);
  void follow(FailingCase failing);
  void note_edges(int64_t edges);

  const WorkerConfig& config_;
  const Target& target_;
  Path corpus_;

  std::atomic<int64_t> cases_so_far_ = 0;
  std::atomic<double> seconds_so_far_ = 0;

  // Held while a failure is investigated, so that another thread does not take up the same one.
  std::mutex findings_lock_;
  FindingSet findings_;
  const InputClasses input_classes_;
  std::map<std::size_t, std::string> replayed_;
  std::atomic<bool> has_new_finding_ = false;

  mutable std::mutex figures_lock_;
  TargetSummary summary_;
  TimingModel timing_;
  int64_t max_case_elements_ = INT64_MAX;
  CheckedInputs checked_{};
  std::unique_ptr<Coverage> coverage_ = std::make_unique<Coverage>();
  std::string last_note_;
};

}  // namespace shapefuzz

// Fuzzes one target. It runs searches, restarts them after each failure, and collects their
// findings.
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
  // The first slice starts by running `saved_cases` and the known findings' baselines. Saved cases
  // outside the target's signature are skipped.
  bool is_first = false;
  std::span<const Case> saved_cases;
  // Whether the first slice ends with large cases, even if the signature does not ask for them.
  bool tries_large = false;
  // Returns true to end the slice early. It is called often, with the CPU time of the slice's
  // searches.
  std::function<bool(double cpu_seconds)> is_enough = [](double) { return false; };
  double cpu_seconds_searched = 0;
};

// Several threads may run slices of one target at once.
class TargetRun {
 public:
  TargetRun(const WorkerConfig& config, const Target& target, std::span<const Finding> earlier,
            Path corpus, FindingListener listener);

  // Searches for the length of the slice. An Error ends the slice, and is recorded in the summary.
  void run(const Slice& slice);

  // After the last slice: runs the case of each earlier finding that the search did not meet, and
  // returns those that are fixed.
  std::vector<const Finding*> check_fixed(std::span<const Finding> earlier);
  // Computes each new finding's final scopes and baseline. Call it after check_fixed.
  void finish();

  std::vector<Finding> findings() const { return findings_.findings(); }
  // Maps the index of each saved case within the signature to why it was not run, or to "" if it
  // was.
  const std::map<std::size_t, std::string>& replayed() const { return replayed_; }
  TargetSummary summary() const;
  // The number of inputs in the corpus.
  std::size_t corpus_size() const;
  int64_t cases_so_far() const { return cases_so_far_; }
  // The time spent searching, which excludes the time spent on findings.
  double seconds_so_far() const { return seconds_so_far_; }

 private:
  template <class Work>
  void keeping_errors(const Work& work);
  bool is_fixed(const Finding& earlier);
  void replay(std::span<const Case> saved_cases);
  // Counts a case that the supervisor has chosen, and triages it if it failed.
  void take_verdict(Case c, Verdict verdict);
  void search_large(const Slice& slice);
  // `process_variants` are the variants that are fixed for a whole process.
  void search(Slice& slice, const Variants& process_variants);
  enum class Ending : std::uint8_t { finished, cut_short, restarted };
  // Runs one worker's search, and subtracts the time and cases that it used from the slice.
  Ending search_once(Slice& slice, const Variants& process_variants);
  // Rebuilds a search's last case, and those before it, from the choices in the worker's status.
  FailingCase failing_case_from(const WorkerStatus& status, const Verdict& verdict,
                                const Variants& process_variants) const;
  template <class Action>
  void with_runner(const Action& action);
  void triage_failure(FailingCase failing_case);
  void note_edges(int64_t edges);

  const WorkerConfig& config_;
  const Target& target_;
  Path corpus_;

  std::atomic<int64_t> cases_so_far_ = 0;
  std::atomic<double> seconds_so_far_ = 0;

  // This is held during triage, so that another thread does not start on the same failure.
  std::mutex findings_lock_;
  FindingSet findings_;
  const InputClasses input_classes_;
  std::map<std::size_t, std::string> replayed_;
  std::atomic<bool> has_new_finding_ = false;

  mutable std::mutex stats_lock_;
  TargetSummary summary_;
  TimingModel timing_;
  int64_t max_case_elements_ = INT64_MAX;
  CheckedInputs checked_{};
  std::unique_ptr<Coverage> coverage_ = std::make_unique<Coverage>();
  std::string last_note_;
};

}  // namespace shapefuzz

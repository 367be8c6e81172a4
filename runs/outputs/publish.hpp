// Saves and prints the findings of `fuzz` and `minimize` as they are made.
#pragma once

#include <map>

#include "fuzzers/supervisor/target.hpp"
#include "runs/outputs/concurrent_runs.hpp"
#include "runs/outputs/finding_writer.hpp"

namespace shapefuzz {

// Saves each finding before printing it, so that killing the run loses nothing that was shown.
class Publisher {
 public:
  Publisher(const WorkerConfig& config, const OutputOptions& options,
            const std::vector<Target>& targets, const SharedFolder& out)
      : config_(config), options_(options), targets_(targets), out_(out) {}

  // Saves and announces a failure as soon as it is seen, before it is shrunk.
  void show_unshrunk(const Finding& finding, const RunResults& results) const;
  // Removes an unshrunk failure, once a finding has replaced it.
  void withdraw(const Finding& finding, const RunResults& results) const;

  void show(const Finding& finding, const RunResults& results);

  // Sorts the findings and makes their reproducers. This waits for the end because compiling them
  // would slow the search.
  void finish(RunResults& results) const;

 private:
  const Target& target_of(const Finding& finding) const;
  // Writes findings.json, and copies in the folders of the earlier findings that it lists.
  void write_index(const RunResults& results) const;

  const WorkerConfig& config_;
  const OutputOptions options_;
  const std::vector<Target>& targets_;
  const SharedFolder& out_;
  // Holds the rule that was printed for each finding's id, so that finish() can report corrections.
  std::map<std::string, std::optional<Rule>> rules_shown_;
};

}  // namespace shapefuzz

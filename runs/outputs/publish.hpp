// What `fuzz` and `minimize` do with their findings.
#pragma once

#include <map>

#include "fuzzers/supervisor/target.hpp"
#include "runs/outputs/concurrent_runs.hpp"
#include "runs/outputs/finding_writer.hpp"

namespace shapefuzz {

// Everything is written before it is printed, so what has been shown is never lost.
class Publisher {
 public:
  Publisher(const WorkerConfig& config, const OutputOptions& options,
            const std::vector<Target>& targets, const SharedFolder& out)
      : config_(config), options_(options), targets_(targets), out_(out) {}

  // A failure as it was met. `withdraw` removes it again, once findings have taken its place.
  void show_unshrunk(const Finding& finding, const RunResults& results) const;
  void withdraw(const Finding& finding, const RunResults& results) const;

  void show(const Finding& finding, const RunResults& results);

  // Ranks the findings, and makes their reproducers, which would have held the search up.
  void finish(RunResults& results) const;

 private:
  const Target& target_of(const Finding& finding) const;
  void write_index(const RunResults& results) const;

  const WorkerConfig& config_;
  const OutputOptions options_;
  const std::vector<Target>& targets_;
  const SharedFolder& out_;
  // By id.
  std::map<std::string, std::optional<Rule>> rules_shown_;
};

}  // namespace shapefuzz

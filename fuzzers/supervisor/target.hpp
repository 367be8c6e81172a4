// Describes a kernel that can be fuzzed, as the supervisor knows it.
#pragma once

#include <memory>

#include "core/finding/results.hpp"
#include "fuzzers/protocol/messages.hpp"
#include "fuzzers/supervisor/crash_report.hpp"
#include "fuzzers/supervisor/target_kind.hpp"

namespace shapefuzz {

class ForkServer;

struct Target {
  // A bundled target's name starts with its backend's name.
  std::string name;
  Module module;
  // Null unless its kind uses one.
  std::shared_ptr<ForkServer> fork_server;
  ListedTarget declaration;
  // Null until `prepare` is called.
  std::shared_ptr<const Contract> contract;
  // What follows `--on` in a command that runs this target.
  std::vector<std::string> replay_arguments;
  // What a reproducer compiles, as the user wrote it. No files for a prebuilt library.
  std::vector<Path> sources;
  std::vector<std::string> compiler_flags;

  const TargetKind& kind() const { return *module.kind; }
  bool takes_large_cases() const {
    return kind().traits().takes_large_cases && module.sanitizer == Sanitizer::address;
  }

  // Reads the signature. A mistake in it is an Error that gives its file, line and column.
  void prepare();
};

// Loads the module in a worker and returns its targets, with `prefix` before each name.
std::vector<Target> targets_in(const WorkerConfig& config, const Module& module,
                               const std::string& prefix);

}  // namespace shapefuzz

// Turns source files and bundled backends into targets of one kind. The options of a command choose
// the builder, and each module that it gives carries its TargetKind.
#pragma once

#include "fuzzers/supervisor/target.hpp"
#include "targets/common/manifest.hpp"

namespace shapefuzz {

class TargetBuilder {
 public:
  virtual ~TargetBuilder() = default;

  // Compiles a user's files. Throws Error with the compiler's own output.
  virtual Module build(const Installation& installation, const std::vector<Path>& files,
                       const std::vector<std::string>& flags) const = 0;

  // Returns those of the backend's targets that this builder can run.
  virtual std::vector<Target> bundled(const WorkerConfig& config,
                                      const Manifest& manifest) const = 0;

  // Returns the options that choose this builder, for a command that replays a case.
  virtual std::vector<std::string> options() const = 0;

  // Says which targets this builder is limited to, for the error when a name matches none of them.
  // Returns "" if there is no limit.
  virtual std::string limitation() const = 0;

  // Returns what declares a kernel in such files, for the error when they have none.
  virtual const char* declaration() const { return "SHAPEFUZZ_KERNEL"; }
};

}  // namespace shapefuzz

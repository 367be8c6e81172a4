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

  // The backend's targets that this builder can run, if any.
  virtual std::vector<Target> bundled(const WorkerConfig& config,
                                      const Manifest& manifest) const = 0;

  // The options that choose this builder, for a command that replays a case.
  virtual std::vector<std::string> options() const = 0;

  // Which targets it is limited to, for when a name matches none of those. "" if it takes all.
  virtual std::string limitation() const = 0;
};

inline bool is_cuda_file(const std::string& word) { return word.ends_with(".cu"); }

}  // namespace shapefuzz

// Declares what differs between kinds of target, such as compiled kernels, Python functions and
// prebuilt libraries. Each kind implements this in its own folder of targets/, and no code outside
// that folder asks which kind it has.
#pragma once

#include <map>

#include "core/finding/finding.hpp"
#include "core/module/module.hpp"
#include "fuzzers/supervisor/worker_config.hpp"
#include "support/os/process.hpp"

namespace shapefuzz {

struct Target;
class ReproducerWriter;

// Which builds of a module a worker loads. Only a search needs the one that traces comparisons.
enum class Copies : std::uint8_t { plain, plain_and_traced };

struct WorkerLaunch {
  Command command;
  // Variables to set, by name.
  std::map<std::string, std::string> environment;
};

struct KindTraits {
  // Whether the code under test has our instrumentation, and so has source lines and line counters.
  bool is_instrumented = true;
  // Whether the machine's stack shows the kernel. If that is interpreted, only frames of a module
  // that it has had compiled count.
  bool has_native_stack = true;
  // Whether the module is loaded once, in a ForkServer, which then forks each worker.
  bool uses_fork_server = false;
  // Whether a thread that outlives a call may be the kernel's mistake, and is worth waiting for.
  bool waits_for_threads = true;
  // What a new worker costs, where that of an ordinary module is 1.
  int restart_cost = 1;
  // Whether its workers would compete for one device, so that one is the default.
  bool shares_a_device = false;
  // The device's name in findings.json. A finding is called fixed only on the device that found it.
  std::string device;
  // Whether its kernels work on the engine's own memory, which can stand for gigabytes.
  bool takes_large_cases = false;
};

class TargetKind {
 public:
  virtual ~TargetKind() = default;

  // Returns the command that starts a worker. By default it runs shapefuzz-worker on the module.
  virtual WorkerLaunch launch(const Installation& installation, const Module& module,
                              Copies copies) const;

  virtual KindTraits traits() const { return {}; }

  // Returns the line at which a worker died, if the kind's workers print that and the native stack
  // does not show it.
  virtual std::optional<Frame> site_in(std::string_view /*output*/) const { return std::nullopt; }

  // Labels and values for a finding's report, such as the compiler or the library's version.
  virtual std::vector<std::pair<std::string, std::string>> describe(const Target& target) const = 0;

  // Writes the programs and scripts that show one finding's fault again.
  virtual void write_reproducers(ReproducerWriter& writer) const = 0;

  // Returns a warning about what a finished search could not detect, or "".
  virtual std::string warning_about(const WorkerConfig& /*config*/,
                                    const Target& /*target*/) const {
    return "";
  }
};

}  // namespace shapefuzz

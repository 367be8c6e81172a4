// Writes one finding's reproducers into its folder. A TargetKind decides which ones, from the steps
// here. A standalone program's script becomes repro.sh only if it shows the fault when run.
// Otherwise repro.sh replays the case with shapefuzz.
#pragma once

#include "fuzzers/supervisor/target.hpp"
#include "reports/formats/markdown.hpp"
#include "reports/reproducers/reproducer.hpp"
#include "support/os/output_folder.hpp"
#include "targets/toolchain/arguments.hpp"
#include "targets/toolchain/scripts.hpp"

namespace shapefuzz {

struct ReproducerOptions {
  // False with --no-standalone.
  bool wants_standalone = true;
  // True with --export gtest.
  bool wants_gtest = false;
};

class ReproducerWriter {
 public:
  const WorkerConfig& config;
  const Target& target;
  const Finding& finding;
  OutputFolder& folder;
  ReproducerOptions options;

  // The ways to see the fault again, in the order that report.md lists them.
  std::vector<Reproduction> reproductions;
  // A sentence for each thing that could not be done.
  std::vector<std::string> shortfalls;

  // Writes a repro.sh that replays the case with shapefuzz. `explanation` tells the report's reader
  // why there is no standalone reproducer.
  void write_replay_script(const std::string& explanation = "");
  // Writes that script in place of a standalone reproducer, and records the reason as a shortfall.
  void forgo_standalone(const std::string& why);
  // Puts the case and the command that replays it in the report, unless that has a program to run.
  void offer_replay_command();
  // Saves an example, and puts it in the report with the command that runs it, unless it is too
  // long.
  void offer_example(const Listing& program, const std::string& command, bool was_run);
  // Whether an example that ended in this way showed the finding's failure.
  bool example_shows_fault(const CommandResult& result) const;

  // Writes the standalone program of a kernel that has source files, or a replay script if no
  // program is wanted or possible. A CPU kernel's is then tried, and nothing is returned. A CUDA
  // kernel's needs a GPU to be tried, so its script is returned for the kind of target to deal
  // with. `implied_flags` are those that shapefuzz added to the user's.
  std::optional<std::string> write_standalone(const Flags& implied_flags,
                                              const ScriptTools& tools = {});

  // Makes `script` the folder's repro.sh if it shows the fault. If not, this removes `source`,
  // writes a replay script, and returns false.
  bool keep_if_it_fails(const char* source, const std::string& script);
  // Saves what a script printed, cut to a length that can be read.
  void write_log(const std::string& name, const std::string& output,
                 const std::string& footer = "");

  // Returns how long a reproducer waits before it treats a call as hung.
  double seconds_for_a_call() const;

 private:
  // Returns the tool of NVIDIA's compute-sanitizer that looks for the finding's failure.
  const char* sanitizer_tool() const;
  void write_example(const UserBuild& build);
  void write_cpu_program(const Reproducer& reproducer, const UserBuild& build);
  // Runs a script, and saves it under `name` if it shows the fault. Returns "" if so, and otherwise
  // the reason.
  std::string try_script(const std::string& name, const std::string& script);
};

// Returns the compiler and flags of a target that has source files, for a finding's report.
Environment describe_sources(const Target& target,
                             const std::string& compiler = "clang " __clang_version__);

}  // namespace shapefuzz

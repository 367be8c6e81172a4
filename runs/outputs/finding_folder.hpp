// The files in one finding's folder.
#pragma once

#include "fuzzers/supervisor/target.hpp"
#include "reports/formats/markdown.hpp"
#include "reports/reproducers/reproducer.hpp"
#include "support/os/output_folder.hpp"
#include "targets/toolchain/scripts.hpp"

namespace shapefuzz {

struct OutputOptions {
  // The run's folder.
  std::string out;
  // The formats that --export names.
  std::vector<std::string> exports;
  bool skips_standalone = false;
  int jobs = 1;
};

class FindingFolder {
 public:
  FindingFolder(const WorkerConfig& config, const OutputOptions& options, const Target& target,
                const Finding& finding);

  // What takes no time: the case, the log, pictures, a report, and a repro.sh that replays with
  // shapefuzz.
  void write_essentials();
  // The same with reproducers, each run before it is offered, and with what --export asks for.
  // Returns a sentence for each thing that could not be done.
  std::vector<std::string> write_everything();

 private:
  void write_evidence();
  Reproduction write_replay_script(const std::string& explanation);
  void write_report(const std::vector<Reproduction>& reproductions);
  std::vector<Reproduction> write_reproducers();
  // Puts a replay in the place of a reproducer that failed its trial.
  Reproduction withdraw(const char* source, const std::string& why);
  std::vector<Reproduction> write_for_cpu(const Reproducer& reproducer);
  std::vector<Reproduction> write_for_gpu(const Reproducer& reproducer);
  std::vector<Reproduction> write_for_library();
  double seconds_for_a_call() const;
  // Returns why the script does not show the fault, or "".
  std::string try_script(const std::string& name, const std::string& script);
  void export_tensors();
  bool exports(std::string_view format) const;

  const WorkerConfig& config_;
  const OutputOptions& options_;
  const Target& target_;
  const Finding& finding_;
  OutputFolder folder_;
  UserBuild build_;
  std::vector<std::string> shortfalls_;
};

}  // namespace shapefuzz

// Writes the files in one finding's folder: its case, log, pictures, report, reproducers and
// exports.
#pragma once

#include "targets/common/reproducer_writer.hpp"

namespace shapefuzz {

struct OutputOptions {
  // The run's folder.
  std::string out;
  // The formats that --export names.
  std::vector<std::string> exports;
  bool skips_standalone = false;
  int jobs = 1;
};

class FindingWriter {
 public:
  FindingWriter(const WorkerConfig& config, const OutputOptions& options, const Target& target,
                const Finding& finding);

  // Writes the files that are quick to make: the case, the log, the pictures, the report, and a
  // repro.sh that replays the case with shapefuzz.
  void write_essentials();
  // Also writes the standalone reproducers, running each first, and the files that --export asks
  // for. Returns a sentence for each thing that could not be done.
  std::vector<std::string> write_everything();

 private:
  void write_evidence();
  void write_report();
  void export_tensors();
  bool exports(std::string_view format) const;

  const OutputOptions& options_;
  const Target& target_;
  const Finding& finding_;
  OutputFolder folder_;
  ReproducerWriter reproducers_;
};

}  // namespace shapefuzz

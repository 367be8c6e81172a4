// Turns the words on a command line into targets, by compiling the user's files and loading the
// bundled backends.
#pragma once

#include "targets/catalog/globs.hpp"
#include "targets/common/builder.hpp"

namespace shapefuzz {

// Says which targets a command runs on, and how they are built.
struct Selection {
  // Source files, backends, targets and globs.
  std::vector<std::string> words;
  std::vector<std::string> only;
  std::vector<std::string> compiler_flags;
  std::string device = "sim";  // Where CUDA kernels run: that, or "gpu".
  // "nvcc" for .cu files, "gcc" for CPU kernels, or empty for clang wherever it can build a file.
  std::string compiler;
  // The CPU that kernels are built for, or empty for this machine's.
  std::string cpu;
  std::string sanitizer = "address";
  bool counts_lines = false;

  // Whether targets are built as they are without any option.
  bool is_default_build() const {
    return device == Selection().device && sanitizer == Selection().sanitizer && compiler.empty() &&
           cpu.empty() && !counts_lines;
  }
};

class Catalog {
 public:
  explicit Catalog(std::optional<double> timeout = std::nullopt,
                   Installation installation = Installation::of_this_program());

  const WorkerConfig& config() const { return config_; }

  // Returns the selected targets. An empty list of words selects every bundled target. Throws Error
  // for a word that matches nothing.
  Selected find(const Selection& selection) const;
  // Finds the targets and prepares them to run. This also throws Error for a word that matches only
  // unavailable targets.
  std::vector<Target> prepare(const Selection& selection) const;

 private:
  Selected find(const Selection& selection, bool must_be_available) const;
  std::vector<Target> load(const TargetBuilder& builder, const std::vector<std::string>& files,
                           const std::vector<std::string>& flags) const;
  Selected bundled(const std::vector<std::string>& globs, const Selection& selection) const;

  Symbolizer symbolizer_;
  WorkerConfig config_;
};

}  // namespace shapefuzz

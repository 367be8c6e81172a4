// From the words on a command line to targets: the user's files, and the bundled backends.
#pragma once

#include "targets/catalog/globs.hpp"

namespace shapefuzz {

// Which targets a command is about.
struct Selection {
  // Source files, backends, targets and globs.
  std::vector<std::string> words;
  std::vector<std::string> only;
  std::vector<std::string> compiler_flags;
  std::string device = "sim";  // Where CUDA kernels run: that, or "gpu".

  std::string sanitizer = "address";
  bool counts_lines = false;

  // Whether targets are built as they are without any option.
  bool is_default_build() const {
    return device == Selection().device && sanitizer == Selection().sanitizer && !counts_lines;
  }
};

class Catalog {
 public:
  explicit Catalog(std::optional<double> timeout = std::nullopt,
                   Installation installation = Installation::of_this_program());

  const WorkerConfig& config() const { return config_; }

  // No words select every bundled target. A word that matches nothing is an Error.
  Selected find(const Selection& selection) const;
  // The same, prepared. A word that matches only unavailable targets is an Error too.
  std::vector<Target> prepare(const Selection& selection) const;

 private:
  Selected find(const Selection& selection, bool must_be_available) const;
  std::vector<Target> compile(const std::vector<std::string>& files,
                              const Selection& selection) const;
  Selected bundled(const std::vector<std::string>& globs, const Selection& selection) const;

  Symbolizer symbolizer_;
  WorkerConfig config_;
};

}  // namespace shapefuzz

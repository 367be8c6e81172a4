// Replays cases under NVIDIA's compute-sanitizer.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fuzzers/supervisor/target.hpp"

namespace shapefuzz {

// Throws Error if it is not installed.
Path compute_sanitizer_path();

class ComputeSanitizer {
 public:
  // Each name is one of its tools, or "all". Throws Error if it is not installed.
  ComputeSanitizer(const Installation& installation, const std::vector<std::string>& names);

  // What the first tool to object says. Throws Error if one could not do its work.
  std::optional<Failure> check(const Target& target, const Case& c) const;

 private:
  Path program_;
  Path runner_;
  std::vector<std::string> names_;
};

}  // namespace shapefuzz

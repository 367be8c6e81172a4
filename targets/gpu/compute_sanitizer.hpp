// Replays cases under NVIDIA's compute-sanitizer.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fuzzers/supervisor/target.hpp"

namespace shapefuzz {

// Finds compute-sanitizer. Throws Error if it is not installed.
Path compute_sanitizer_path();

class ComputeSanitizer {
 public:
  // Each name is one of compute-sanitizer's tools, or "all". Throws Error if the program is not
  // installed.
  ComputeSanitizer(const Installation& installation, const std::vector<std::string>& names);

  // Runs the case under each tool, and returns the first failure that one reports. Throws Error if
  // a tool could not check the case.
  std::optional<Failure> check(const Target& target, const Case& c) const;

 private:
  Path program_;
  Path runner_;
  std::vector<std::string> names_;
};

}  // namespace shapefuzz

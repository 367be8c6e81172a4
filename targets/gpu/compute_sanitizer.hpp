// Replays cases under NVIDIA's compute-sanitizer.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fuzzers/protocol/verdict.hpp"
#include "fuzzers/supervisor/target.hpp"

namespace shapefuzz {

// Finds compute-sanitizer. Throws Error if it is not installed.
Path compute_sanitizer_path();

class ComputeSanitizer {
 public:
  // Each name is one of compute-sanitizer's tools, or "all". `timeout` is the user's limit for a
  // plain call. Throws Error if the program is not installed.
  ComputeSanitizer(const Installation& installation, const std::vector<std::string>& names,
                   std::optional<double> timeout);

  // Runs the case under each tool. Returns the first failure that one reports, or else `plain`, the
  // verdict of a run without them. Throws Error if a tool could not check the case.
  Verdict check(const Target& target, const Case& c, Verdict plain) const;

 private:
  Path program_;
  Path runner_;
  std::vector<std::string> names_;
  double seconds_allowed_;
};

}  // namespace shapefuzz

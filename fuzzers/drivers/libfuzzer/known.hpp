// Keeps a plain libFuzzer target away from known findings, any of which would otherwise end every
// run.
#pragma once

#include "fuzzers/matching/matching.hpp"
#include "fuzzers/regions/region.hpp"
#include "support/os/files.hpp"

namespace shapefuzz {

class KnownFindings {
 public:
  // Reads the findings of this kernel, under any backend's prefix. The file need not exist.
  KnownFindings(const Path& findings_file, const std::string& kernel, const Contract& contract);

  // Whether the case is in the region of a finding that ends the process.
  bool should_avoid(const Case& c) const;
  bool excuses(const Failure& failure, const Case& c) const;

 private:
  std::vector<Matcher> matchers_;
  std::vector<Region> avoided_;
};

}  // namespace shapefuzz

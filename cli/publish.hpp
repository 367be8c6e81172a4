// What `fuzz` and `minimize` do with their findings.
#pragma once

#include "cli/commands.hpp"
#include "fuzzers/supervisor/target.hpp"

namespace shapefuzz {

class Publisher {
 public:
  // Throws Error if a file of the user's is where findings.json is to be.
  Publisher(const Workshop& workshop, const Arguments& arguments,
            const std::vector<Target>& targets);

  // Writes the finding and findings.json, and only then prints it: what has been shown is never
  // lost.
  void show(const Finding& finding, const RunResults& results) const;

  // Ranks the findings, and makes their reproducers, which would have held the search up.
  void finish(RunResults& results) const;

 private:
  const Target& target_of(const Finding& finding) const;
  void write_index(const RunResults& results) const;

  const Workshop& workshop_;
  const Arguments& arguments_;
  const std::vector<Target>& targets_;
};

}  // namespace shapefuzz

// Writes a finding as a C++ program that runs on include/shapefuzz/standalone.hpp, without the
// engine.
#pragma once

#include <map>
#include <string>

#include "core/finding/finding.hpp"

namespace shapefuzz {

// Returns why the stored answer is not enough for a program to tell that the fault is fixed, or ""
// if it is enough.
std::string why_not_standalone(const Finding& finding);

// Returns the parts of a stretched case's output that a reproducer checks: its first repeat and its
// last two. `format` writes each from its first position and its end.
std::vector<std::string> checked_spans(const Finding& finding, std::size_t output,
                                       const char* format);

struct Reproducer {
  // These run the same calls, from main() and as a GoogleTest test.
  std::string program;
  std::string regression_test;
  // Maps a file's name to its text, for tensors that are too large to write in the source.
  std::map<std::string, std::string> data_files;
};

// Writes the reproducer. It treats a call as hung after `seconds_for_a_call`.
Reproducer reproducer_of(const Finding& finding, double seconds_for_a_call);

}  // namespace shapefuzz

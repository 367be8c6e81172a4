// A finding as C++ for include/shapefuzz/standalone.hpp.
#pragma once

#include <map>
#include <string>

#include "core/finding/finding.hpp"

namespace shapefuzz {

// Why no program could tell, from the stored answer alone, that the fault has been fixed; or "".
std::string why_not_standalone(const Finding& finding);

struct Reproducer {
  // A program, and the same trial as a GoogleTest test.
  std::string program;
  std::string regression_test;
  // By name: the values of tensors that are too large for the source.
  std::map<std::string, std::string> data_files;
};

// `seconds_for_a_call` is when a call counts as hung.
Reproducer reproducer_of(const Finding& finding, double seconds_for_a_call);

}  // namespace shapefuzz

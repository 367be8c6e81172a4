// How a search gets past the failures that have been found.
#pragma once

#include "core/finding/finding.hpp"

namespace shapefuzz {

// Failures that the search has met already, and what it does about them.
struct Steering {
  // It does not stop for these.
  Scope scope;
  // Where the failure is expected to end the process. Such cases are run only after this much other
  // work. It is 0 for a failure that leaves the process alive.
  Rule avoided;
  int64_t work_between_samples = 0;
  // Whether a sample that passes ends the search, so that `avoided` can be drawn again.
  bool is_open_to_refuting = false;
};

}  // namespace shapefuzz

// How a search gets past the failures that have been found.
#pragma once

#include "core/finding.hpp"

namespace shapefuzz {

// A failure that is already known, and what the search does about it.
struct Steering {
  Failure failure;
  Rule region;
  // If the failure ends the process, the region is sampled only after this much other work.
  // Otherwise this is 0: all cases are run, and the failure is ignored there.
  int64_t work_between_samples = 0;
  bool is_ignored_everywhere = false;
  // Whether a sample that passes ends the search, so that the region can be drawn again.
  bool is_open_to_refuting = false;

  // Whether another failure, whose case is in the region or not, is to be taken for this one.
  bool covers(const Failure& other, bool is_inside) const;
};

}  // namespace shapefuzz

// Whether two symptoms that one search has met have one cause. Unlike findings of different runs
// (see sameness.hpp), these come with surveys, and more cases can be run.
#pragma once

#include "fuzzers/supervisor/investigation.hpp"

namespace shapefuzz {

// If not, it may redraw the later one's rule to keep them apart.
bool have_one_cause(Prober& prober, Conclusion& earlier, Conclusion& later);

// Whether `a` is the one to stand for their cause.
bool stands_better(const Conclusion& a, const Conclusion& b);

}  // namespace shapefuzz

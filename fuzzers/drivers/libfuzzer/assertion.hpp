// Reports a failure that is not a crash from a plain libFuzzer target, in a form that ClusterFuzz
// reads.
#pragma once

#include "core/case/choices.hpp"
#include "core/finding/finding.hpp"

namespace shapefuzz {

// Shrinks the case, prints it, and aborts.
[[noreturn]] void abort_with(const std::string& kernel, const Case& c, const Recording& choices,
                             Failure failure);

}  // namespace shapefuzz

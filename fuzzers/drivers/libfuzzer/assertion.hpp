// How a plain libFuzzer target tells ClusterFuzz of a failure that is not a crash.
#pragma once

#include "core/case/choices.hpp"
#include "core/finding/finding.hpp"

namespace shapefuzz {

// Shrinks the case, prints it, and aborts.
[[noreturn]] void abort_with(const std::string& kernel, const Case& c, const Recording& choices,
                             Failure failure);

}  // namespace shapefuzz

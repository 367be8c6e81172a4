// The measure by which a search shares out its effort. It is counted and not timed.
#pragma once

#include "oracles/contract/contract.hpp"

namespace shapefuzz {

// What any call costs, in units of work. It takes about 2 microseconds, and a unit from 2 to 10
// nanoseconds.
inline constexpr int64_t work_per_call = 250;
// And each thread of a simulated launch.
inline constexpr int64_t work_per_thread = 8;

int64_t work_of(const Contract& contract, const Case& c);

}  // namespace shapefuzz

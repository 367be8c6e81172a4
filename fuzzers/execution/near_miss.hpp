// Explains a wrong value that is only a few steps of its type from the right one.
#pragma once

#include "oracles/contract/contract.hpp"
#include "oracles/framework/compare.hpp"

namespace shapefuzz {

// Returns a note to follow the failure's message, or "" if the value is further off. The note gives
// the number of steps, and each declaration under which all these outputs would pass.
std::string near_miss_note(const Contract& contract, const Case& c, const Expected& expected,
                           const Differences& differences, std::span<const Tensor> actual);

}  // namespace shapefuzz

// Draws the few cases with which a search tries offsets past 32 bits. core/case/large.hpp explains
// them.
#pragma once

#include <vector>

#include "core/signature/typical.hpp"
#include "oracles/contract/large_call.hpp"
#include "support/base/random.hpp"

namespace shapefuzz {

// An offset overflows an int32 at the first, and a uint32 at the second.
inline constexpr std::array<int, 2> overflow_bits = {31, 32};

// Returns cases that are not yet spread, and have at least one tensor that can be.
std::vector<Case> cases_to_spread(const Contract& contract, Random& random);

// Returns stretched cases, each with another symbol or another long row, and the cheapest first.
std::vector<Case> stretched_cases(const Contract& contract, Random& random);

// Returns the case stretched until its largest tensor has a little more than `elements`, or nothing
// if the signature or the limits rule that out.
std::optional<Case> stretched_past(const Contract& contract, const Case& c, int64_t elements);

// Returns by how many elements a stretched case's largest tensor grows with each unit of the
// symbol.
int64_t elements_per_unit(const Contract& contract, const Case& c);

// Returns stretched cases that give the kernel a typical size, along one symbol or another.
std::vector<Case> cases_stretched_to(const Contract& contract, const TypicalSize& size,
                                     Random& random);

}  // namespace shapefuzz

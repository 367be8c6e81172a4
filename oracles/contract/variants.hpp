// Draws and checks a case's variants. A variant is a way of making the call that must not change
// the answer, declared in a signature as in `varying threads=1|2|4`. Its first value is the usual
// one. A case stores a value for every variant, so it keeps its meaning if the signature's order
// changes.
#pragma once

#include "oracles/contract/contract.hpp"

namespace shapefuzz {

// The percentage of cases in which a `seldom` variant has a value other than its first.
inline constexpr int seldom_percent = 3;

// Gives the case a value for each variant that the signature declares.
void draw_variants(const Contract& contract, Case& c, Choices& choose);

// Fits a case's variants to this target: drops those that the signature does not declare, and gives
// the usual value to those that are missing. Returns the reason if the case has a value that the
// signature does not list.
std::optional<std::string> find_variant_violation(const Contract& contract, Case& c);

// Returns the case's `per_process` variants, which stay fixed for the life of a process. The case
// must have a value for each.
Variants process_variants(const Contract& contract, const Case& c);
// Returns every combination of the `per_process` variants, with the usual one first. If there are
// no such variants, it returns one empty combination.
std::vector<Variants> all_process_variants(const Contract& contract);

void set_variants(Case& c, const Variants& variants);

}  // namespace shapefuzz

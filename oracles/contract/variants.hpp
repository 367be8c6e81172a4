// The variants that a signature declares. A case states a value for each, so that it means the same
// if the usual one changes.
#pragma once

#include "oracles/contract/contract.hpp"

namespace shapefuzz {

// How often a `seldom` variant has another value than its first.
inline constexpr int seldom_percent = 3;

void draw_variants(const Contract& contract, Case& c, Choices& choose);

// Drops another target's variants, and gives the case the usual value of any that it lacks. Returns
// an objection if it has a value that this target does not.
std::optional<std::string> find_variant_violation(const Contract& contract, Case& c);

// Those of the case's variants that need a process to themselves.
Variants process_variants(const Contract& contract, const Case& c);
// Every combination of them, the usual one first. There is at least one, which may be empty.
std::vector<Variants> all_process_variants(const Contract& contract);

void set_variants(Case& c, const Variants& variants);

}  // namespace shapefuzz

// Whether a case that no generator of this target drew is one that the target promises to handle.
#pragma once

#include <optional>
#include <string>

#include "oracles/contract/contract.hpp"

namespace shapefuzz {

// Works out the case's symbols and variants for this target, and returns why the case is outside
// its signature, if it is. The case must have the operator's form.
std::optional<std::string> find_violation(const Contract& contract, Case& c);

// The same for a case from a file, which may write any default or leave it out. Throws Error if it
// is not a call of one of our operators that it names; kernels of a user's own operator may differ
// in their inputs, so there that is an objection.
std::optional<std::string> find_violation_in_saved(const Contract& contract, Case& c);

// Which of the options that the signature lists an attribute or parameter has in this case.
const AttributeOption* matching_option(const Contract& contract, const Case& c,
                                       const AttributeSpec& spec, SymbolValues symbols);

// Sets an attribute or parameter. False if the option has no value for these symbols.
bool apply_option(const Contract& contract, Case& c, const AttributeSpec& spec,
                  const AttributeOption& option, SymbolValues symbols);

}  // namespace shapefuzz

// Reads and sets a case's attributes and parameters, in terms of the options that a signature
// lists for them.
#pragma once

#include <optional>

#include "oracles/contract/contract.hpp"

namespace shapefuzz {

// Returns the option in `spec` that equals the case's value of that attribute or parameter, or
// null.
const AttributeOption* matching_option(const Contract& contract, const Case& c,
                                       const AttributeSpec& spec, SymbolValues symbols);

// Sets an attribute or parameter to the option's value. Returns false if the option cannot be
// evaluated for these symbols, or does not fit the parameter's type.
bool apply_option(const Contract& contract, Case& c, const AttributeSpec& spec,
                  const AttributeOption& option, SymbolValues symbols);

// Does the same for any value of the right type.
bool apply_value(const Contract& contract, Case& c, const AttributeSpec& spec,
                 const Attribute& value);

// Returns the value of the case's attribute with this name, or else of its parameter input.
std::optional<Attribute> stated_value(const Operator& op, const Case& c, Name name);

}  // namespace shapefuzz

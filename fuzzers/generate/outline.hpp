// Draws the outline of a case: its types, shapes, attributes and parameters. The data is drawn
// later, once the case is known to be usable.
#pragma once

#include "oracles/contract/contract.hpp"

namespace shapefuzz {

// Makes one attempt, and returns nothing if its choices do not fit the signature.
std::optional<Case> draw_outline(const Contract& contract, Choices& choose, bool wants_invalid);

}  // namespace shapefuzz

// The defaults that an operator cannot list as constants, since they follow from a case's shapes:
// a stride of 1 for each spatial axis, the reversed axes for `perm`, and so on.
#pragma once

#include <optional>

#include "oracles/framework/operator.hpp"

namespace shapefuzz {

// What an attribute or parameter of one of our operators means if this case leaves it out. Nothing
// if no value says the same. The case must have the operator's form.
std::optional<Attribute> implied_default(const Case& c, std::string_view name);

}  // namespace shapefuzz

// Works out the defaults that an operator cannot list as constants, since they follow from a case's
// shapes: a stride of 1 for each spatial axis, the reversed axes for `perm`, and so on.
#pragma once

#include <optional>

#include "oracles/framework/operator.hpp"

namespace shapefuzz {

// Returns the value that a built-in operator's attribute or parameter stands for when this case
// leaves it out, or nothing if no value means the same. The case must pass Operator::check_form.
std::optional<Attribute> implied_default(const Case& c, std::string_view name);

}  // namespace shapefuzz

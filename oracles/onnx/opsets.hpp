// Nodes of other opsets, as cases of opset 23.
#pragma once

#include "oracles/framework/operator.hpp"

namespace shapefuzz {

// Throws Error, with the reason, for a node that has no equal at opset 23.
void convert_to_opset_23(const Operator& op, Case& c, int64_t opset, int64_t output_count);

}  // namespace shapefuzz

// Converts between ONNX's opsets and shapefuzz's operators. Those follow opset 23, and have what
// later opsets added as optional attributes and inputs.
#pragma once

#include "oracles/framework/operator.hpp"

namespace shapefuzz {

// Rewrites the case's attributes and inputs from `opset` to opset 23. `output_count` is the node's
// number of outputs. Throws Error, with the reason, if the node has no equivalent at opset 23.
void convert_to_opset_23(const Operator& op, Case& c, int64_t opset, int64_t output_count);

// Returns the opset to write a case at: 23, or the first later one that has what the case uses.
int64_t opset_for(const Case& c);

}  // namespace shapefuzz

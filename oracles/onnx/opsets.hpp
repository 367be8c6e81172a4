// Converts an ONNX node of another opset to opset 23, which shapefuzz's operators follow.
#pragma once

#include "oracles/framework/operator.hpp"

namespace shapefuzz {

// Rewrites the case's attributes and inputs from `opset` to opset 23. `output_count` is the node's
// number of outputs. Throws Error, with the reason, if the node has no equivalent at opset 23.
void convert_to_opset_23(const Operator& op, Case& c, int64_t opset, int64_t output_count);

}  // namespace shapefuzz

// Converts a node from the form of opset 23 to that of an older opset, following ONNX's changelog.
#pragma once

#include <optional>

#include "kernels/onnxruntime/node.hpp"

namespace kernels::onnxruntime {

// Returns the node as `node.opset` writes it, or nothing if it would mean something else there.
// Types and optional inputs that the opset lacks are left for ONNX's schema to refuse.
std::optional<Node> in_older_terms(Node node);

}  // namespace kernels::onnxruntime

// A node of opset 23 at older opsets, by ONNX's changelog.
#pragma once

#include "kernels/onnxruntime/node.hpp"

namespace kernels::onnxruntime {

// The node as its own opset writes it. Nothing if it would mean something else there. Types and
// optional inputs that the opset lacks are left for ONNX's schema to refuse.
std::optional<Node> in_older_terms(Node node);

}  // namespace kernels::onnxruntime

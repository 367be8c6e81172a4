// Writes a node as a Python reproducer, which is the form that ONNX Runtime's maintainers ask for.
#pragma once

#include "kernels/onnxruntime/node.hpp"

namespace kernels::onnxruntime {

shapefuzz::NativeCall python_run(const Node& node, int threads);
shapefuzz::NativeCall python_inference(const Node& node);

}  // namespace kernels::onnxruntime

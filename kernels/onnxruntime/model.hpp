// Converts a Node and its tensors into ONNX Runtime's own objects.
#pragma once

#include <onnxruntime_cxx_api.h>

#include "kernels/onnxruntime/node.hpp"

namespace kernels::onnxruntime {

// Wraps the tensor's own memory, without a copy.
Ort::Value borrow(const shapefuzz::TensorView& tensor);

Ort::Model build_model(const Node& node);

}  // namespace kernels::onnxruntime

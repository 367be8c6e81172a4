// Runs a case of any ONNX operator on ONNX Runtime.
#pragma once

#include <shapefuzz/backend.hpp>

namespace kernels::onnxruntime {

shapefuzz::Backend& backend();

}  // namespace kernels::onnxruntime

// A case as a model of one node. Shapes are left undeclared, so that one session serves many cases.
#pragma once

#include <onnxruntime_cxx_api.h>

#include <string>

#include <shapefuzz/call.hpp>

namespace kernels::onnxruntime {

ONNXTensorElementDataType element_type(shapefuzz::DType dtype);

std::string input_name(int index);
std::string output_name(int index);

Ort::Model build_model(shapefuzz::Call& call);

// Equal for cases that have the same model.
std::string model_key(shapefuzz::Call& call);

}  // namespace kernels::onnxruntime

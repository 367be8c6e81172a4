// Declares the translations from ONNX to TFLite that take more than a change of name. What a TFLite
// operator means is taken from its kernel, in tensorflow/lite/kernels.
#pragma once

#include "kernels/armnn/plan.hpp"

namespace kernels::arm_nn {

// movement.cpp
Plan reshape(Planner& plan);
Plan transpose(Planner& plan);
Plan concatenation(Planner& plan);
Plan split(Planner& plan);
Plan pad(Planner& plan);
Plan slice(Planner& plan);
Plan strided_slice(Planner& plan);

// sums.cpp
Plan mean(Planner& plan);
Plan matmul(Planner& plan);
Plan gemm(Planner& plan);
Plan convolution(Planner& plan);
Plan depthwise_convolution(Planner& plan);
Plan transposed_convolution(Planner& plan);
Plan pool(Planner& plan, lite::Symbol code);

}  // namespace kernels::arm_nn

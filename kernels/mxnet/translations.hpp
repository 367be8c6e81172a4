// Declares the translations from ONNX's attributes to MXNet's parameters that take more than a
// line. They decline a case that MXNet cannot express, or that MXNet defines and ONNX does not.
#pragma once

#include "kernels/mxnet/invocation.hpp"

namespace kernels::mxnet {

Invocation convolution(shapefuzz::Call& call);
Invocation deconvolution(shapefuzz::Call& call);
Invocation max_pooling(shapefuzz::Call& call);
Invocation average_pooling(shapefuzz::Call& call);

Invocation batch_norm(shapefuzz::Call& call);
Invocation layer_norm(shapefuzz::Call& call);
Invocation fully_connected(shapefuzz::Call& call);

Describe reduction(const char* op);
Invocation mean(shapefuzz::Call& call);
Invocation argmax(shapefuzz::Call& call);
Invocation topk(shapefuzz::Call& call);

Invocation cast(shapefuzz::Call& call);
Invocation pad(shapefuzz::Call& call);
Invocation reshape(shapefuzz::Call& call);
Invocation slice(shapefuzz::Call& call);
Invocation tile(shapefuzz::Call& call);
Invocation transposition(shapefuzz::Call& call);

Describe on_sequences(const char* op);

}  // namespace kernels::mxnet

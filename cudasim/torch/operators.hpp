// Runs ATen's operators for CUDA tensors, by calling their CPU kernels on the same bytes.
#pragma once

namespace shapefuzz::torch_device {

// Replaces every CUDA kernel of ATen. It may be called again, after PyTorch has registered its own.
void register_operators();

}  // namespace shapefuzz::torch_device

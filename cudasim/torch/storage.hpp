// Keeps the data of PyTorch's CUDA tensors in the simulator's memory.
#pragma once

#include <ATen/core/Tensor.h>

namespace shapefuzz::torch_device {

inline const c10::Device the_gpu(c10::kCUDA, 0);

c10::Allocator* device_allocator();
c10::Allocator* pinned_allocator();

// Returns a tensor of `storage`, on its device, with the type, shape and strides of `like`.
at::Tensor tensor_on(const c10::Storage& storage, const at::Tensor& like);

// Returns new device memory with the same bytes.
c10::DataPtr copy_to_device(const c10::Storage& host);

}  // namespace shapefuzz::torch_device

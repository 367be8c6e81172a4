// Passes PyTorch's tensors to launchers that use its stable ABI.
#pragma once

#include <shapefuzz/torch.hpp>

inline torch::stable::Tensor stable(const at::Tensor& tensor) {
  return torch::stable::Tensor(reinterpret_cast<AtenTensorHandle>(new at::Tensor(tensor)));
}

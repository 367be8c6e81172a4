"""Tests a CUDA extension in the form that KernelBench uses, against the module that it replaces."""

import torch
from torch.utils.cpp_extension import load_inline

import shapefuzz

CUDA = """
__global__ void swish_kernel(const float* x, float* y, int size) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < size) y[at] = x[at] / (1.0f + expf(-x[at]));
}

torch::Tensor swish(torch::Tensor x) {
  TORCH_CHECK(x.is_cuda() && x.is_contiguous(), "x must be contiguous, and on the GPU");
  torch::Tensor y = torch::empty_like(x);
  swish_kernel<<<x.numel() / 256 + 1, 256>>>(x.data_ptr<float>(), y.data_ptr<float>(), x.numel());
  return y;
}
"""
extension = load_inline("swish", "torch::Tensor swish(torch::Tensor x);", CUDA, functions=["swish"])


class Model(torch.nn.Module):
    def forward(self, x):
        return x * torch.sigmoid(x)


@shapefuzz.kernel("Swish(x: f32[rows, cols]) -> y", device="cuda", reference=Model())
def test_swish(x):
    return extension.swish(x)

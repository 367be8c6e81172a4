// The CUDA half of an extension. `fault` plants one: see launchers.py.

#include <c10/cuda/CUDAStream.h>
#include <torch/library.h>
#include <torch/types.h>

#include <cstdint>

namespace {

__global__ void negate(const float* x, float* y, int n, int fault) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < n + (fault == 1 ? 1 : 0) - (fault == 2 ? 1 : 0)) y[at] = -x[at];
  if (fault == 3 && n == 5120 && at == 0) y[at] = x[at] + 1;
  float two[2] = {};
  float* local = two;
  if (fault == 4 && at == 0) y[at] += local[n];
}

}  // namespace

void neg_at(int64_t x, int64_t y, int64_t n, int64_t fault) {
  cudaStream_t stream = fault == 5 ? nullptr : c10::cuda::getCurrentCUDAStream().stream();
  negate<<<n / 64 + 1, 64, 0, stream>>>(reinterpret_cast<float*>(x), reinterpret_cast<float*>(y), n,
                                        fault);
}

void neg_out(const torch::Tensor& y, const torch::Tensor& x, int64_t fault) {
  TORCH_CHECK(x.is_cuda() && x.is_contiguous(), "x must be contiguous, and on the GPU");
  y.resize_(x.sizes());
  neg_at(reinterpret_cast<int64_t>(x.data_ptr()), reinterpret_cast<int64_t>(y.data_ptr()),
         x.numel(), fault);
}

torch::Tensor neg(const torch::Tensor& x, int64_t fault) {
  torch::Tensor y = torch::empty_like(x);
  neg_out(y, x, fault);
  return y;
}

TORCH_LIBRARY(launchers, library) { library.def("neg(Tensor x, int fault) -> Tensor"); }
TORCH_LIBRARY_IMPL(launchers, CUDA, library) { library.impl("neg", neg); }

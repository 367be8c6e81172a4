// Launchers that take PyTorch's tensors, each right and with faults.

#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/library.h>

#include <cstdint>

#include <shapefuzz/stream.hpp>
#include <shapefuzz/torch.hpp>

namespace {

enum class Fault : std::uint8_t { none, overrun, skips_last, reads_unset, ignores_strides };

template <class T>
__global__ void negate(const T* x, T* y, const T* unset, int64_t n, Fault fault) {
  const int64_t at = blockIdx.x * blockDim.x + threadIdx.x;
  if (fault == Fault::overrun && at == n) y[at] = 0;
  if (at >= (fault == Fault::skips_last ? n - 1 : n)) return;
  y[at] = fault == Fault::reads_unset ? T(unset[at] - x[at]) : T(-x[at]);
}

torch::Tensor neg(const torch::Tensor& given, Fault fault) {
  TORCH_CHECK(given.is_cuda(), "x must be on the GPU");
  const at::cuda::OptionalCUDAGuard guard(device_of(given));
  const torch::Tensor x = fault == Fault::ignores_strides ? given : given.contiguous();
  torch::Tensor y = torch::empty(x.sizes(), x.options());
  const torch::Tensor unset = torch::empty_like(y);
  const int threads = at::cuda::getCurrentDeviceProperties()->warpSize;
  AT_DISPATCH_FLOATING_TYPES_AND_HALF(x.scalar_type(), "neg", [&] {
    negate<<<x.numel() / threads + 1, threads, 0, at::cuda::getCurrentCUDAStream()>>>(
        x.data_ptr<scalar_t>(), y.data_ptr<scalar_t>(), unset.data_ptr<scalar_t>(), x.numel(),
        fault);
  });
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return y;
}

torch::Tensor right_neg(const torch::Tensor& x) { return neg(x, Fault::none); }

void run(shapefuzz::Call& call, const auto& launcher) {
  shapefuzz::tensor(call, "y").copy_(launcher(shapefuzz::tensor(call, "x")));
}

template <Fault Planted>
torch::Tensor faulty_neg(const torch::Tensor& x) {
  return neg(x, Planted);
}

constexpr const char* signature = "Neg(x: f16|f32[rows, cols]) -> y";

}  // namespace

TORCH_LIBRARY(launchers, library) { library.def("neg(Tensor x) -> Tensor"); }
TORCH_LIBRARY_IMPL(launchers, CUDA, library) { library.impl("neg", right_neg); }

SHAPEFUZZ_KERNEL(right_launcher, signature) { run(call, right_neg); }

SHAPEFUZZ_KERNEL(right_operator, signature) {
  run(call, [](const torch::Tensor& x) {
    return c10::Dispatcher::singleton()
        .findSchemaOrThrow("launchers::neg", "")
        .typed<torch::Tensor(const torch::Tensor&)>()
        .call(x);
  });
}

SHAPEFUZZ_KERNEL(right_with_aten, signature) {
  run(call, [](const torch::Tensor& x) {
    const c10::cuda::CUDAStreamGuard stream(c10::cuda::getStreamFromPool());
    const c10::DataPtr workspace = c10::cuda::CUDACachingAllocator::get()->allocate(64);
    c10::cuda::CUDACachingAllocator::raw_delete(c10::cuda::CUDACachingAllocator::raw_alloc(64));
    torch::Tensor wide = torch::empty({0}, x.options().dtype(torch::kFloat));
    torch::cat_out(wide, {x.t().to(torch::kFloat), torch::ones({1, x.size(0)}, wide.options())});
    TORCH_CHECK(wide[-1].sum().item<float>() == x.size(0));
    return right_neg(wide.narrow(0, 0, x.size(1)).t().cpu().pin_memory().cuda());
  });
}

SHAPEFUZZ_KERNEL(right_refusing_views, signature) {
  run(call, [](const torch::Tensor& x) {
    TORCH_CHECK(x.is_contiguous(), "x must be contiguous");
    return neg(x, Fault::ignores_strides);
  });
}

SHAPEFUZZ_KERNEL(right_on_pointers, "Neg(x: f32[n]) -> y") {
  negate<float><<<call["n"] / 32 + 1, 32>>>(call.in<float>("x"), call.out<float>("y"), nullptr,
                                            call["n"], Fault::none);
}

SHAPEFUZZ_KERNEL(overruns, signature) { run(call, faulty_neg<Fault::overrun>); }
SHAPEFUZZ_KERNEL(skips_last, signature) { run(call, faulty_neg<Fault::skips_last>); }
SHAPEFUZZ_KERNEL(reads_unset, signature) { run(call, faulty_neg<Fault::reads_unset>); }
SHAPEFUZZ_KERNEL(ignores_strides, signature) { run(call, faulty_neg<Fault::ignores_strides>); }

SHAPEFUZZ_KERNEL(refuses_odd_rows, signature) {
  run(call, [](const torch::Tensor& x) {
    TORCH_CHECK(x.size(0) % 2 == 0, "rows must be even");
    return right_neg(x);
  });
}

SHAPEFUZZ_KERNEL(reads_on_the_host, "Neg(x: f32[n]) -> y where n > 0") {
  run(call, [](const torch::Tensor& x) { return torch::full_like(x, -*x.data_ptr<float>()); });
}

SHAPEFUZZ_KERNEL(mixes_devices, "Neg(x: f32[n]) -> y") {
  run(call, [](const torch::Tensor& x) { return torch::zeros(x.sizes()) - x; });
}

SHAPEFUZZ_KERNEL(needs_cublaslt, signature) { at::cuda::getCurrentCUDABlasLtHandle(); }

// Negates a column by multiplying it by -1, in a stream of the caller's.
static void negate_in_a_stream(shapefuzz::Call& call, bool uses_current_stream) {
  const shapefuzz::Stream stream(call);
  const c10::cuda::CUDAStreamGuard guard(c10::cuda::getStreamFromExternal(stream, 0));
  run(call, [&](const torch::Tensor& x) {
    const torch::Tensor column = x.contiguous(), factor = -torch::ones({1}, x.options());
    torch::Tensor y = torch::empty_like(column);
    cublasHandle_t handle = at::cuda::getCurrentCUDABlasHandle();
    if (!uses_current_stream) cublasSetStream(handle, nullptr);
    const int count = x.numel();
    const float one = 1, zero = 0;
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, count, 1, 1, &one, column.data_ptr<float>(),
                count, factor.data_ptr<float>(), 1, &zero, y.data_ptr<float>(), count);
    return y;
  });
}

SHAPEFUZZ_KERNEL(right_in_a_stream, "Neg(x: f32[n]) -> y where n > 0") {
  negate_in_a_stream(call, true);
}
SHAPEFUZZ_KERNEL(ignores_the_stream, "Neg(x: f32[n]) -> y where n > 0") {
  negate_in_a_stream(call, false);
}

// Launchers that mix cuBLAS's products with kernels of their own.

#include <cublas_v2.h>

#include "scenario.cuh"

namespace {

// A is 2 by 3 and B is 3 by 2, both counting up by columns.
constexpr float product[] = {22, 28, 49, 64};

__global__ void halve(float* c) { c[threadIdx.x] /= 2; }

bool multiplies_and_halves(bool sets_stream, int lda = 2) {
  cublasHandle_t handle;
  cudaStream_t stream;
  cublasCreate(&handle);
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  if (sets_stream) cublasSetStream(handle, stream);
  const float two = 2, zero = 0;
  float* c = output<float>("c", 4);
  cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 3, &two, counting<float>("a", 6), lda,
              counting<float>("b", 6), 3, &zero, c, 2);
  halve<<<1, 4, 0, stream>>>(c);
  cublasDestroy(handle);
  cudaStreamDestroy(stream);
  return holds(c, 4, [](int index) { return product[index]; });
}

}  // namespace

CORRECT(gemm_then_a_kernel) { CHECK(multiplies_and_halves(true)); }
STOPS(gemm_in_another_stream, "race: .*which cublasSgemm_v2 in the default stream wrote") {
  multiplies_and_halves(false);
}
STOPS(gemm_past_the_end, "memory: cuBLAS read 8 bytes past the end of a") {
  multiplies_and_halves(true, 3);
}
STOPS(gemm_with_a_short_leading_dim, "launch: cublasSgemm_v2 was refused: lda is 1") {
  multiplies_and_halves(true, 1);
}

// Each item is the transpose of a 2 by 2 matrix times the same B, added to C.
CORRECT(batched_gemm_of_mixed_types) {
  cublasHandle_t handle;
  cublasCreate(&handle);
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
  const float* one = counting<float>("one", 1);
  const auto halves = [](int index) { return __float2half(static_cast<float>(index + 1)); };
  float* c = counting<float>("c", 8);
  cublasGemmStridedBatchedEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, 2, 2, 2, one,
                             input<half>("a", 8, halves), CUDA_R_16F, 2, 4,
                             input<half>("b", 4, halves), CUDA_R_16F, 2, 0, one, c, CUDA_R_32F, 2,
                             4, 2, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  cublasDestroy(handle);
  constexpr float expected[] = {6, 13, 14, 29, 22, 29, 46, 61};
  CHECK(holds(c, 8, [&](int index) { return expected[index]; }));
}

CORRECT(gemm_on_lists_of_pointers) {
  cublasHandle_t handle;
  cublasCreate(&handle);
  const double one = 1, zero = 0;
  double* numbers = counting<double>("numbers", 6);
  const auto list = [&](int first) {
    return input<double*>("list", 2, [=](int item) { return numbers + first + item; });
  };
  cublasDgemmBatched(handle, CUBLAS_OP_N, CUBLAS_OP_T, 1, 1, 1, &one, list(0), 1, list(2), 1, &zero,
                     list(4), 1, 2);
  cublasDestroy(handle);
  CHECK(fetch(numbers, 4) == 3 && fetch(numbers, 5) == 8);
}

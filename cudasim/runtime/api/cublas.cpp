// Implements cuBLAS's handles and its products of real matrices.
//
// The simulator is built without cuBLAS's headers, which are in a package of 400 MB. So its types
// are written here as the integers and pointers that they are.

#include <cuda_runtime_api.h>

#include <cstddef>

#include "cudasim/runtime/blas/gemm.hpp"
#include "cudasim/runtime/streams/streams.hpp"

using namespace shapefuzz::cudasim;

namespace {

// A misuse is reported as a fault, so every call that returns has succeeded.
using Status = unsigned;
constexpr Status success = 0;

struct BlasHandle {
  cudaStream_t stream = nullptr;
  int has_scalars_on_device = 0;
  int math_mode = 0;
};

[[clang::no_destroy]] Map<void*, BlasHandle> blas_handles;

BlasHandle& blas_handle(void* handle) {
  const auto found = blas_handles.find(handle);
  if (found != blas_handles.end()) return found->second;
  report(Kind::launch, Text("used a cuBLAS handle that was destroyed, or never created"));
}

// Returns the type of alpha and beta. Before CUDA 11 the compute type was itself a data type.
cudaDataType scalar_type_for(int compute_type) {
  constexpr int first_compute_type = 64;
  if (compute_type < first_compute_type) return static_cast<cudaDataType>(compute_type);
  switch (compute_type) {
    case 64:
    case 65: return CUDA_R_16F;
    case 70:
    case 71: return CUDA_R_64F;
    case 72:
    case 73: return CUDA_R_32I;
    default: return CUDA_R_32F;
  }
}

Status multiply(void* handle, const Gemm& gemm, const void* alpha, const void* beta,
                cudaDataType scalar_type) {
  const BlasHandle& own = blas_handle(handle);
  if (const auto fault = gemm.fault())
    report(Kind::launch, Text("%s was refused: %s", ApiCall::current().name, fault->c_str()));
  // cuBLAS itself is built for the legacy default stream.
  Stream& stream = Stream::of(own.stream);
  if (own.has_scalars_on_device != 0) {
    stream.enqueue([=] {
      gemm.run(read_scalar(alpha, scalar_type, true), read_scalar(beta, scalar_type, true));
    });
  } else {
    stream.enqueue([gemm, first = read_scalar(alpha, scalar_type, false),
                    second = read_scalar(beta, scalar_type, false)] { gemm.run(first, second); });
  }
  return success;
}

}  // namespace

extern "C" {

Status cublasCreate_v2(void** handle) {
  blas_handles[*handle = new_handle<void*>()] = {};
  return success;
}

Status cublasDestroy_v2(void* handle) {
  const ApiCall call;
  blas_handle(handle);
  blas_handles.erase(handle);
  synchronize_device();
  return success;
}

Status cublasSetStream_v2(void* handle, cudaStream_t stream) {
  blas_handle(handle).stream = stream;
  return success;
}

Status cublasGetStream_v2(void* handle, cudaStream_t* stream) {
  *stream = blas_handle(handle).stream;
  return success;
}

Status cublasSetPointerMode_v2(void* handle, int mode) {
  blas_handle(handle).has_scalars_on_device = mode;
  return success;
}

Status cublasGetPointerMode_v2(void* handle, int* mode) {
  *mode = blas_handle(handle).has_scalars_on_device;
  return success;
}

// A math mode allows less accuracy, and does not demand it.
Status cublasSetMathMode(void* handle, int mode) {
  blas_handle(handle).math_mode = mode;
  return success;
}

Status cublasGetMathMode(void* handle, int* mode) {
  *mode = blas_handle(handle).math_mode;
  return success;
}

Status cublasSetWorkspace_v2(void* /*handle*/, void* /*workspace*/, std::size_t /*bytes*/) {
  return success;
}

const char* cublasGetStatusName(Status /*status*/) { return "CUBLAS_STATUS_SUCCESS"; }
const char* cublasGetStatusString(Status status) { return cublasGetStatusName(status); }

Status cublasGemmStridedBatchedEx(void* handle, int a_operation, int b_operation, int m, int n,
                                  int k, const void* alpha, const void* a, cudaDataType a_type,
                                  int lda, long long a_stride, const void* b, cudaDataType b_type,
                                  int ldb, long long b_stride, const void* beta, void* c,
                                  cudaDataType c_type, int ldc, long long c_stride, int batch,
                                  int compute_type, int /*algorithm*/) {
  const ApiCall call;
  return multiply(handle,
                  {m,
                   n,
                   k,
                   {a, a_type, lda, a_stride, a_operation != 0},
                   {b, b_type, ldb, b_stride, b_operation != 0},
                   {c, c_type, ldc, c_stride},
                   batch},
                  alpha, beta, scalar_type_for(compute_type));
}

Status cublasGemmBatchedEx(void* handle, int a_operation, int b_operation, int m, int n, int k,
                           const void* alpha, const void* a, cudaDataType a_type, int lda,
                           const void* b, cudaDataType b_type, int ldb, const void* beta, void* c,
                           cudaDataType c_type, int ldc, int batch, int compute_type,
                           int /*algorithm*/) {
  const ApiCall call;
  return multiply(handle,
                  {m,
                   n,
                   k,
                   {a, a_type, lda, 0, a_operation != 0},
                   {b, b_type, ldb, 0, b_operation != 0},
                   {c, c_type, ldc},
                   batch,
                   true},
                  alpha, beta, scalar_type_for(compute_type));
}

Status cublasGemmEx(void* handle, int a_operation, int b_operation, int m, int n, int k,
                    const void* alpha, const void* a, cudaDataType a_type, int lda, const void* b,
                    cudaDataType b_type, int ldb, const void* beta, void* c, cudaDataType c_type,
                    int ldc, int compute_type, int algorithm) {
  const ApiCall call;
  return cublasGemmStridedBatchedEx(handle, a_operation, b_operation, m, n, k, alpha, a, a_type,
                                    lda, 0, b, b_type, ldb, 0, beta, c, c_type, ldc, 0, 1,
                                    compute_type, algorithm);
}

Status cublasSgemmEx(void* handle, int a_operation, int b_operation, int m, int n, int k,
                     const void* alpha, const void* a, cudaDataType a_type, int lda, const void* b,
                     cudaDataType b_type, int ldb, const void* beta, void* c, cudaDataType c_type,
                     int ldc) {
  const ApiCall call;
  return cublasGemmEx(handle, a_operation, b_operation, m, n, k, alpha, a, a_type, lda, b, b_type,
                      ldb, beta, c, c_type, ldc, CUDA_R_32F, 0);
}

// Defines the three functions whose matrices and scalars all have one type.
#define SHAPEFUZZ_GEMMS(single, prefix, type)                                                     \
  Status single(void* handle, int a_operation, int b_operation, int m, int n, int k,              \
                const void* alpha, const void* a, int lda, const void* b, int ldb,                \
                const void* beta, void* c, int ldc) {                                             \
    const ApiCall call;                                                                           \
    return cublasGemmEx(handle, a_operation, b_operation, m, n, k, alpha, a, type, lda, b, type,  \
                        ldb, beta, c, type, ldc, type, 0);                                        \
  }                                                                                               \
  Status prefix##Batched(void* handle, int a_operation, int b_operation, int m, int n, int k,     \
                         const void* alpha, const void* a, int lda, const void* b, int ldb,       \
                         const void* beta, void* c, int ldc, int batch) {                         \
    const ApiCall call;                                                                           \
    return cublasGemmBatchedEx(handle, a_operation, b_operation, m, n, k, alpha, a, type, lda, b, \
                               type, ldb, beta, c, type, ldc, batch, type, 0);                    \
  }                                                                                               \
  Status prefix##StridedBatched(                                                                  \
      void* handle, int a_operation, int b_operation, int m, int n, int k, const void* alpha,     \
      const void* a, int lda, long long a_stride, const void* b, int ldb, long long b_stride,     \
      const void* beta, void* c, int ldc, long long c_stride, int batch) {                        \
    const ApiCall call;                                                                           \
    return cublasGemmStridedBatchedEx(handle, a_operation, b_operation, m, n, k, alpha, a, type,  \
                                      lda, a_stride, b, type, ldb, b_stride, beta, c, type, ldc,  \
                                      c_stride, batch, type, 0);                                  \
  }
SHAPEFUZZ_GEMMS(cublasHgemm, cublasHgemm, CUDA_R_16F)
SHAPEFUZZ_GEMMS(cublasSgemm_v2, cublasSgemm, CUDA_R_32F)
SHAPEFUZZ_GEMMS(cublasDgemm_v2, cublasDgemm, CUDA_R_64F)
#undef SHAPEFUZZ_GEMMS
}

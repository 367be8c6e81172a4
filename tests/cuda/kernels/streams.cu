// Launchers that take a stream, or rely on the default one.

#include <shapefuzz/stream.hpp>

__global__ void negate(const float* x, float* y, long count) {
  for (long index = threadIdx.x; index < count; index += blockDim.x) y[index] = -x[index];
}

static void launch(shapefuzz::Call& call, cudaStream_t stream) {
  negate<<<1, 32, 0, stream>>>(call.in<float>("x"), call.out<float>("y"), call["n"]);
}

#define NEG "Neg(x: f32[n]) -> y where n > 0"

SHAPEFUZZ_KERNEL(uses_its_stream, NEG) { launch(call, shapefuzz::Stream(call)); }

SHAPEFUZZ_KERNEL(ignores_its_stream, NEG) {
  const shapefuzz::Stream stream(call);
  launch(call, nullptr);
}

SHAPEFUZZ_KERNEL(relies_on_the_legacy_stream, NEG) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaMemsetAsync(call.out<float>("y"), 0xff, sizeof(float), stream);
  launch(call, nullptr);
  cudaStreamDestroy(stream);
}

SHAPEFUZZ_KERNEL(reads_pinned_memory_too_soon, NEG) {
  float* first = nullptr;
  cudaMallocHost(&first, sizeof(float));
  cudaMemcpyAsync(first, call.in<float>("x"), sizeof(float), cudaMemcpyDeviceToHost);
  const volatile float value = *first;
  static_cast<void>(value);
  cudaFreeHost(first);
  launch(call, nullptr);
}

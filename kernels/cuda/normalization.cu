// LayerNormalization and RMSNormalization, with a block for each row.

#include <shapefuzz/shapefuzz.hpp>

#include "kernels/cuda/arithmetic.cuh"
#include "kernels/cuda/launch.cuh"

namespace kernels {
namespace {

struct Rows {
  int64_t count;
  int64_t length;
  float epsilon;
  bool subtracts_mean;
};

// The variance is taken about the mean, in a second pass. `bias` may be null.
template <class T>
__global__ void normalize(Rows rows, const T* x, const T* scale, const T* bias, T* y) {
  for (int64_t row = blockIdx.x; row < rows.count; row += gridDim.x) {
    const T* line = x + row * rows.length;
    const auto mean_of = [&](auto term) {
      float sum = 0;
      for (int64_t at = threadIdx.x; at < rows.length; at += blockDim.x)
        sum += term(widen(line[at]));
      return sum_block(sum) / rows.length;
    };
    const float mean = rows.subtracts_mean ? mean_of([](float value) { return value; }) : 0;
    const float variance = mean_of([=](float value) { return (value - mean) * (value - mean); });
    const float factor = rsqrtf(variance + rows.epsilon);
    for (int64_t at = threadIdx.x; at < rows.length; at += blockDim.x) {
      const float scaled = (widen(line[at]) - mean) * factor * widen(scale[at]);
      y[row * rows.length + at] =
          static_cast<T>(bias == nullptr ? scaled : scaled + widen(bias[at]));
    }
  }
}

void launch_normalization(Call& call, bool subtracts_mean) {
  if (call.elements("y") == 0) return;
  constexpr int elements_per_thread = 8;
  const Rows rows = {call["batch"] * call["steps"], call["width"], call.attr<float>("epsilon"),
                     subtracts_mean};
  with_model_float_type(call.dtype("x"), [&]<class T>(T) {
    const T* bias = subtracts_mean && call.has("bias") ? call.in<T>("bias") : nullptr;
    launch_blocks(normalize<T>, rows.count,
                  block_size_for(divide_rounding_up(rows.length, elements_per_thread)), rows,
                  call.in<T>("x"), call.in<T>("scale"), bias, call.out<T>("y"));
  });
}

}  // namespace

SHAPEFUZZ_KERNEL(
    LayerNormalization,
    "LayerNormalization(x: f16|bf16|f32[batch, steps, width], "
    "scale: f16|bf16|f32[width], bias?: f16|bf16|f32[width], epsilon=1e-5|0.01) -> y") {
  launch_normalization(call, true);
}

SHAPEFUZZ_KERNEL(RMSNormalization,
                 "RMSNormalization(x: f16|bf16|f32[batch, steps, width], "
                 "scale: f16|bf16|f32[width], epsilon=1e-5|0.01) -> y") {
  if (call.dtype("scale") != call.dtype("x")) call.unsupported("the scale has another type than x");
  launch_normalization(call, false);
}

}  // namespace kernels

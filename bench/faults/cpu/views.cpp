// Kernels that take views: leading dimensions, misalignment, layouts, and outputs over inputs.

#include "bench/faults/cpu/numbers.hpp"

namespace pairs {

// The fault: the output is cleared as one block, which also clears the padding between its rows.
FAULT_PAIR(gemm_clears_padding, strides, structural, "a[2, 0] b[0, 0]",
           "MatMul(a: f32[m, k] row_strided, b: f32[k, n] row_strided) -> c row_strided") {
  const int64_t m = call["m"], k = call["k"], n = call["n"];
  const int64_t lda = call.stride("a", 0), ldb = call.stride("b", 0), ldc = call.stride("c", 0);
  const float* a = call.in<float>("a");
  const float* b = call.in<float>("b");
  float* c = call.out<float>("c");
  for (int64_t row = 0; row < m; ++row) {
    const int64_t cleared = is_faulty && row + 1 < m ? ldc : n;
    for (int64_t col = 0; col < cleared; ++col) c[row * ldc + col] = 0;
    for (int64_t i = 0; i < k; ++i) {
      for (int64_t col = 0; col < n; ++col)
        c[row * ldc + col] += a[row * lda + i] * b[i * ldb + col];
    }
  }
}

// The fault: the second pass over a row steps by the width, and not by the row's stride.
FAULT_PAIR(rms_norm_of_a_slice, strides, structural, "x[2, 1] w[1]",
           "RMSNormalization(x: f32[rows, cols] row_strided, w: f32[cols]) -> y") {
  const int64_t cols = call["cols"], stride = call.stride("x", 0);
  const float* x = call.in<float>("x");
  const float* w = call.in<float>("w");
  float* y = call.out<float>("y");
  for (int64_t row = 0, rows = call["rows"]; row < rows; ++row) {
    float squares = 0;
    for (int64_t col = 0; col < cols; ++col)
      squares += x[row * stride + col] * x[row * stride + col];
    const float scale = 1 / std::sqrt(squares / static_cast<float>(cols) + 1e-5F);
    for (int64_t col = 0; col < cols; ++col)
      y[row * cols + col] = x[row * (is_faulty ? cols : stride) + col] * scale * w[col];
  }
}

// The fault: it is promised 16 bytes of alignment, and loads vectors that need 32.
FAULT_PAIR(neg_wider_than_promised, misalignment, structural, "x[8]",
           "Neg(x: f32[8 * n] aligned(16)) -> y aligned(16)") {
  using Four = float __attribute__((vector_size(16)));
  using Eight = float __attribute__((vector_size(32)));
  const int64_t n = call["n"];
  if (is_faulty) {
    for (int64_t i = 0; i < n; ++i)
      reinterpret_cast<Eight*>(call.out<float>("y"))[i] =
          -reinterpret_cast<Eight*>(call.in<float>("x"))[i];
  } else {
    const auto* x = reinterpret_cast<const Four*>(call.in<float>("x"));
    auto* y = reinterpret_cast<Four*>(call.out<float>("y"));
    for (int64_t i = 0; i < 2 * n; ++i) y[i] = -x[i];
  }
}

// The fault: the output is indexed with the input's number of channels.
FAULT_PAIR(
    conv_channels_last, strides, structural, "x[1, 1, 2, 1] f[2, 1, 1, 1]",
    "Conv(x: f32[n, c, h, w] layout(0, 2, 3, 1), f: f32[o, c, 1, 1]) -> y layout(0, 2, 3, 1) "
    "where c > 0, h > 0, w > 0, o >= c") {
  const int64_t channels = call["c"], outputs = call["o"];
  const float* x = call.in<float>("x");
  const float* f = call.in<float>("f");
  float* y = call.out<float>("y");
  for (int64_t pixel = 0, pixels = call["n"] * call["h"] * call["w"]; pixel < pixels; ++pixel) {
    for (int64_t output = 0; output < outputs; ++output) {
      float sum = 0;
      for (int64_t i = 0; i < channels; ++i)
        sum += x[pixel * channels + i] * f[output * channels + i];
      y[pixel * (is_faulty ? channels : outputs) + output] = sum;
    }
  }
}

// The fault: the second pass adds the residual again, although that now holds the sum.
FAULT_PAIR(
    add_rms_norm_in_place, aliasing, structural, "x[1, 1] r[1, 1] w[1]",
    "AddRMSNormalization(x: f16[rows, cols], r: f16[rows, cols], w: f16[cols]) -> y over x, sum over r") {
  const int64_t cols = call["cols"];
  const Half* w = call.in<Half>("w");
  for (int64_t row = 0, rows = call["rows"]; row < rows; ++row) {
    Half* x = call.out<Half>("y") + row * cols;
    Half* sum = call.out<Half>("sum") + row * cols;
    float squares = 0;
    for (int64_t col = 0; col < cols; ++col) {
      sum[col] = Half(float(x[col]) + float(sum[col]));
      squares += float(sum[col]) * float(sum[col]);
    }
    const float scale = 1 / std::sqrt(squares / static_cast<float>(cols) + 1e-5F);
    for (int64_t col = 0; col < cols; ++col) {
      const float value = is_faulty ? float(x[col]) + float(sum[col]) : float(sum[col]);
      x[col] = Half(float(Half(value * scale)) * float(w[col]));
    }
  }
}

// The fault: the workspace has a partial sum for each whole block, and none for the last part.
FAULT_PAIR(sum_workspace_too_small, vector_tail, structural, "x[1]",
           "ReduceSum(x: f32[n], keepdims=0) -> y") {
  constexpr int64_t block = 32;
  const int64_t n = call["n"], blocks = ceil_div(n, block);
  const float* x = call.in<float>("x");
  auto* partial = call.scratch<float>(is_faulty ? n / block : blocks);
  for (int64_t i = 0; i < blocks; ++i) partial[i] = 0;
  for (int64_t i = 0; i < n; ++i) partial[i / block] += x[i];
  float sum = 0;
  for (int64_t i = 0; i < blocks; ++i) sum += partial[i];
  *call.out<float>("y") = sum;
}

// The fault: a head of 96 is dispatched to the code for 64.
FAULT_PAIR(swiglu_head_sizes, dispatch, structural, "a[1, 96] b[1, 96]",
           "SwiGLU(a: f32[t, d], b: f32[t, d]) -> y where d in 64|96|128") {
  const int64_t d = call["d"];
  const int64_t width = is_faulty && d < 128 ? 64 : d;
  const float* a = call.in<float>("a");
  const float* b = call.in<float>("b");
  float* y = call.out<float>("y");
  for (int64_t token = 0, tokens = call["t"]; token < tokens; ++token) {
    for (int64_t i = token * d; i < token * d + width; ++i)
      y[i] = a[i] / (1 + std::exp(-a[i])) * b[i];
  }
}

// The fault: a coordinate left of the first element is truncated towards zero, and not clamped.
FAULT_PAIR(resize_left_edge, boundary, structural, "x[1, 1, 2]",
           "Resize(x: f32[1, c, len], sizes=[1, c, size], mode=linear) -> y where len > 0") {
  const int64_t length = call["len"], size = call["size"];
  const float ratio = static_cast<float>(length) / static_cast<float>(size);
  for (int64_t channel = 0, channels = call["c"]; channel < channels; ++channel) {
    const float* x = call.in<float>("x") + channel * length;
    float* y = call.out<float>("y") + channel * size;
    for (int64_t i = 0; i < size; ++i) {
      float at = (static_cast<float>(i) + 0.5F) * ratio - 0.5F;
      if (!is_faulty && at < 0) at = 0;
      const auto left = static_cast<int64_t>(at);
      const float share = at - static_cast<float>(left);
      y[i] = x[left] + (x[smaller(left + 1, length - 1)] - x[left]) * share;
    }
  }
}

}  // namespace pairs

// Matrix products, convolutions and pooling.

#include "bench/faults/cpu/numbers.hpp"

namespace pairs {

float dot(const float* a, const float* b, int64_t count, int64_t b_stride) {
  float sum = 0;
  for (int64_t at = 0; at < count; ++at) sum = std::fma(a[at], b[at * b_stride], sum);
  return sum;
}

// The fault: the path for long products rounds its operands to 11 bits, as TF32 does.
FAULT_PAIR(matmul_reduced_operands, precision, numerical, "a[1, 32] b[32, 1]",
           "MatMul(a: f32[m, k] finite, b: f32[k, n] finite) -> y") {
  const int64_t k = call["k"];
  const int64_t n = call["n"];
  const float* a = call.in<float>("a");
  const float* b = call.in<float>("b");
  float* y = call.out<float>("y");
  const auto load = [&](float value) {
    return is_faulty && k >= 32 ? float_of((bits_of(value) + 0x1000) & ~0x1fffU) : value;
  };
  for (int64_t at = 0, size = call.elements("y"); at < size; ++at) {
    float sums[2] = {};
    for (int64_t step = 0; step < k; ++step)
      sums[step % 2] += load(a[at / n * k + step]) * load(b[step * n + at % n]);
    y[at] = sums[0] + sums[1];
  }
}

// The fault: in the columns after the last whole tile, each panel overwrites the one before.
FAULT_PAIR(matmul_edge_tile_panels, vector_tail, structural, "a[1, 65] b[65, 1]",
           "MatMul(a: f32[m, k], b: f32[k, n]) -> y where k > 0") {
  constexpr int64_t panel = 64;
  const int64_t k = call["k"];
  const int64_t n = call["n"];
  const float* a = call.in<float>("a");
  const float* b = call.in<float>("b");
  float* y = call.out<float>("y");
  for (int64_t start = 0; start < k; start += panel) {
    for (int64_t at = 0, size = call.elements("y"); at < size; ++at) {
      const bool is_in_tile = at % n < n / 4 * 4;
      const bool adds = start > 0 && (is_in_tile || !is_faulty);
      y[at] = (adds ? y[at] : 0) +
              dot(a + at / n * k + start, b + start * n + at % n, smaller(panel, k - start), n);
    }
  }
}

// The fault: the last block of rows reuses the packed panel of b, though a second has replaced it.
FAULT_PAIR(matmul_stale_panel, shared_memory, structural, "a[49, 17] b[17, 97]",
           "MatMul(a: f32[m, k], b: f32[k, n]) -> y") {
  constexpr int64_t block_rows = 48;
  constexpr int64_t panel_cols = 96;
  const int64_t m = call["m"];
  const int64_t k = call["k"];
  const int64_t n = call["n"];
  const float* a = call.in<float>("a");
  const float* b = call.in<float>("b");
  float* y = call.out<float>("y");
  // Short products are not worth packing.
  const bool packs = k > 16 && m > 0;
  const Scratch<float> panel(packs ? k * smaller(n, panel_cols) : 0);
  for (int64_t top = 0; top < m; top += block_rows) {
    for (int64_t left = 0; left < n; left += panel_cols) {
      const int64_t width = smaller(panel_cols, n - left);
      const bool is_packed =
          top > 0 && (is_faulty ? top + block_rows >= m && left == 0 : n <= panel_cols);
      for (int64_t at = 0; packs && !is_packed && at < k * width; ++at)
        panel[at] = b[at % k * n + left + at / k];
      for (int64_t at = 0; at < smaller(block_rows, m - top) * width; ++at) {
        const int64_t row = top + at / width;
        const int64_t col = at % width;
        y[row * n + left + col] = packs ? dot(a + row * k, panel + col * k, k, 1)
                                        : dot(a + row * k, b + left + col, k, n);
      }
    }
  }
}

// The fault: the first step of the product is what sets the output, and there may be none.
FAULT_PAIR(matmul_no_steps, uninitialised_output, structural, "a[1, 0] b[0, 1]",
           "MatMul(a: i32[m, k], b: i32[k, n]) -> y") {
  const int64_t k = call["k"];
  const int64_t n = call["n"];
  const uint32_t* a = call.in<uint32_t>("a");
  const uint32_t* b = call.in<uint32_t>("b");
  for (int64_t row = 0, m = call["m"]; row < m; ++row) {
    uint32_t* y = call.out<uint32_t>("y") + row * n;
    if (!is_faulty && k == 0) std::memset(y, 0, n * sizeof *y);
    for (int64_t step = 0; step < k; ++step) {
      for (int64_t col = 0; col < n; ++col)
        y[col] = (step == 0 ? 0 : y[col]) + a[row * k + step] * b[step * n + col];
    }
  }
}

// The fault: without c the output is cleared by multiplying it by 0, which leaves NaN.
FAULT_PAIR(gemm_scales_stale_output, uninitialised_output, structural, "a[1, 0] b[1, 0]",
           "Gemm(a: f32[m, k], b: f32[n, k], c?: f32[m, n], transB=1, beta=0.5) -> y") {
  const int64_t k = call["k"];
  const int64_t n = call["n"];
  const float* a = call.in<float>("a");
  const float* b = call.in<float>("b");
  float* y = call.out<float>("y");
  const int64_t size = call.elements("y");
  const float beta = call.has("c") ? call.attr<float>("beta") : 0;
  if (call.has("c")) std::memcpy(y, call.in<float>("c"), size * sizeof *y);
  for (int64_t at = 0; at < size; ++at)
    y[at] = (is_faulty || beta != 0 ? beta * y[at] : 0) + dot(a + at / n * k, b + at % n * k, k, 1);
}

// The fault: a bias is taken for a row if it has as many elements as one.
FAULT_PAIR(gemm_column_bias, shape_inference, structural, "a[2, 0] b[0, 2] c[2, 1]",
           "Gemm(a: f32[m, k], b: f32[k, n], c: f32[m, 1]) -> y") {
  const int64_t k = call["k"];
  const int64_t n = call["n"];
  const float* a = call.in<float>("a");
  const float* b = call.in<float>("b");
  const float* c = call.in<float>("c");
  float* y = call.out<float>("y");
  const bool is_row = call.elements("c") == n && (is_faulty || call.dim("c", 0) == 1);
  for (int64_t at = 0, size = call.elements("y"); at < size; ++at)
    y[at] = dot(a + at / n * k, b + at % n, k, n) + c[is_row ? at % n : at / n];
}

// The fault: batch dims are broadcast to the larger, so 0 against 1 gives 1.
FAULT_PAIR(matmul_empty_batch, zero_size_dim, structural, "a[0, 0, 0] b[1, 0, 0]",
           "MatMul(a: f32[p, m, k], b: f32[1, k, n]) -> y") {
  const int64_t k = call["k"];
  const int64_t n = call["n"];
  const int64_t shape[] = {is_faulty ? larger(call["p"], call.dim("b", 0)) : call["p"], call["m"],
                           n};
  call.set_shape("y", {shape, 3});
  const float* a = call.in<float>("a");
  const float* b = call.in<float>("b");
  float* y = call.out<float>("y");
  for (int64_t at = 0, size = call.elements("y"); at < size; ++at)
    y[at] = dot(a + at / n * k, b + at % n, k, n);
}

// The fault: a group's first input channel is worked out from its number of output channels.
FAULT_PAIR(conv_group_offset, conv_geometry, structural, "x[1, 2, 1] w[4, 1, 1]",
           "Conv(x: f32[1, g * c, len], w: f32[g * o, c, k], group=g) -> y"
           " where g > 0, c > 0, o > 0, k > 0, len >= k") {
  const int64_t c = call["c"];
  const int64_t o = call["o"];
  const int64_t k = call["k"];
  const int64_t len = call["len"];
  const int64_t windows = len - k + 1;
  const Scratch<float> columns(c * k * windows);
  for (int64_t group = 0, groups = call["g"]; group < groups; ++group) {
    const float* x = call.in<float>("x") + group * (is_faulty ? o : c) * len;
    const float* w = call.in<float>("w") + group * o * c * k;
    float* y = call.out<float>("y") + group * o * windows;
    for (int64_t tap = 0; tap < c * k; ++tap)
      std::memcpy(columns + tap * windows, x + tap / k * len + tap % k, windows * sizeof *x);
    for (int64_t at = 0; at < o * windows; ++at)
      y[at] = dot(w + at / windows * c * k, columns + at % windows, c * k, windows);
  }
}

// The fault: the padding above is also used on the left.
FAULT_PAIR(conv_unequal_pads, conv_geometry, structural, "x[1, 1, 1, 1] w[1, 1, 3, 3]",
           "Conv(x: f16[1, c, h, wd] finite, w: f16[1, c, 3, 3] finite, pads=[p, q, p, q]) -> y"
           " where c > 0, h > 0, wd > 0, p <= 2, q <= 2, h + 2 * p >= 3, wd + 2 * q >= 3") {
  const int64_t height = call["h"];
  const int64_t width = call["wd"];
  const int64_t top = call["p"];
  const int64_t left = is_faulty ? top : call["q"];
  const int64_t taps = call.elements("w");
  const int64_t out_width = call.dim("y", 3);
  const Half* x = call.in<Half>("x");
  const Half* w = call.in<Half>("w");
  Half* y = call.out<Half>("y");
  for (int64_t at = 0, size = call.elements("y"); at < size; ++at) {
    float sum = 0;
    for (int64_t tap = 0; tap < taps; ++tap) {
      const int64_t row = at / out_width + tap / 3 % 3 - top;
      const int64_t col = at % out_width + tap % 3 - left;
      if (row >= 0 && row < height && col >= 0 && col < width)
        sum += float(x[(tap / 9 * height + row) * width + col]) * float(w[tap]);
    }
    y[at] = Half(sum);
  }
}

// The fault: shape inference leaves out the dilation.
FAULT_PAIR(conv_transpose_inferred_length, shape_inference, structural, "x[1, 1, 1] w[1, 1, 2]",
           "ConvTranspose(x: f32[1, c, len] finite, w: f32[c, 1, k] finite, strides=[s],"
           " dilations=[d]) -> y where c > 0, len > 0, k > 0, s > 0, s <= 4, d > 0, d <= 3") {
  const int64_t len = call["len"];
  const int64_t k = call["k"];
  const int64_t stride = call["s"];
  const int64_t dilation = call["d"];
  const float* x = call.in<float>("x");
  const float* w = call.in<float>("w");
  float* y = call.out<float>("y");
  std::memset(y, 0, call.elements("y") * sizeof *y);
  for (int64_t at = 0, size = call.elements("x"); at < size; ++at) {
    for (int64_t tap = 0; tap < k; ++tap)
      y[at % len * stride + tap * dilation] += x[at] * w[at / len * k + tap];
  }
}

FAULT_PAIR_SHAPE_INFERENCE(conv_transpose_inferred_length) {
  const int64_t span = (call["k"] - 1) * (is_faulty ? 1 : call["d"]) + 1;
  const int64_t shape[] = {1, 1, (call["len"] - 1) * call["s"] + span};
  call.set_shape("y", {shape, 3});
}

// The fault: a window that hangs over the end is divided by the whole kernel's size.
FAULT_PAIR(average_pool_overhang, pooling_window, structural, "x[1, 1, 3]",
           "AveragePool(x: f32[1, c, len], kernel_shape=[k], strides=[k], ceil_mode=1) -> y"
           " where k > 0, len >= k") {
  const int64_t len = call["len"];
  const int64_t k = call["k"];
  const int64_t windows = call.dim("y", 2);
  const float* x = call.in<float>("x");
  float* y = call.out<float>("y");
  for (int64_t at = 0, size = call.elements("y"); at < size; ++at) {
    const int64_t start = at % windows * k;
    const int64_t taps = smaller(k, len - start);
    float sum = 0;
    for (int64_t tap = 0; tap < taps; ++tap) sum += x[at / windows * len + start + tap];
    y[at] = sum * (1 / static_cast<float>(is_faulty ? k : taps));
  }
}

// The fault: the window's sum slides along, and so keeps the rounding of elements that have left.
FAULT_PAIR(average_pool_sliding_sum, precision, numerical, "x[1, 1, 3]",
           "AveragePool(x: f32[1, 1, len] finite, kernel_shape=[k]) -> y where k > 1, len >= k") {
  const int64_t k = call["k"];
  const float* x = call.in<float>("x");
  float* y = call.out<float>("y");
  float sum = 0;
  for (int64_t at = 0, size = call.elements("y"); at < size; ++at) {
    if (is_faulty && at > 0) {
      sum += x[at + k - 1] - x[at - 1];
    } else {
      sum = 0;
      for (int64_t tap = 0; tap < k; ++tap) sum += x[at + tap];
    }
    y[at] = sum / static_cast<float>(k);
  }
}

// The fault: the padding counts as 0.
FAULT_PAIR(max_pool_zero_padding, pooling_window, structural, "x[1, 1, 1]",
           "MaxPool(x: i8[1, c, len], kernel_shape=[k], pads=[p, p]) -> y"
           " where len > 0, k > 0, k <= 7, p < k, len + 2 * p >= k") {
  const int64_t len = call["len"];
  const int64_t k = call["k"];
  const int64_t pad = call["p"];
  const int64_t windows = call.dim("y", 2);
  const int8_t* x = call.in<int8_t>("x");
  int8_t* y = call.out<int8_t>("y");
  for (int64_t at = 0, size = call.elements("y"); at < size; ++at) {
    int64_t top = INT8_MIN;
    for (int64_t place = at % windows - pad; place < at % windows - pad + k; ++place) {
      const bool is_padding = place < 0 || place >= len;
      top = larger(top, !is_padding ? x[at / windows * len + place] : is_faulty ? 0 : INT8_MIN);
    }
    y[at] = top;
  }
}

}  // namespace pairs

// Kernels whose fault strikes the same cases as before, but does more harm.

#include "bench/known/ways/loops.hpp"

namespace pairs {

// The exponential loses 6 bits, and then 16.
SHAPEFUZZ_KERNEL(worsened_exp_bits, UNARY(Exp)) {
  map(call, [](float x) { return truncated(std::exp(x), worsened(0, 6, 16)); });
}

// Operands are cut to TF32, and then to bfloat16.
SHAPEFUZZ_KERNEL(worsened_matmul_operands, MATMUL) {
  multiply(call, [](const float* a, const float* b, int64_t k, int64_t n) {
    constexpr int lost = worsened(0, 13, 16);
    float sum = 0;
    for (int64_t i = 0; i < k; ++i) sum += truncated(a[i], lost) * truncated(b[i * n], lost);
    return sum;
  });
}

// The constant has four digits, and then two.
SHAPEFUZZ_KERNEL(worsened_gelu_constant, "Gelu(x: f32[n] in -10..10) -> y") {
  map(call, [](float x) { return 0.5F * x * std::erfc(-x * worsened(0.70710678F, 0.707F, 0.7F)); });
}

// The reciprocal root is an estimate of 12 bits, and then of 4.
SHAPEFUZZ_KERNEL(worsened_rms_estimate, RMS_NORM) {
  const float epsilon = call.attr<float>("epsilon");
  map_rows(call, [&](const float* x, float* y, int64_t cols) {
    const float scale =
        truncated(1 / std::sqrt(dot(x, x, cols, 1) / cols + epsilon), worsened(0, 11, 19));
    for (int64_t col = 0; col < cols; ++col) y[col] = x[col] * scale * call.in<float>("w")[col];
  });
}

// The guard that is added to the sum grows.
SHAPEFUZZ_KERNEL(worsened_softmax_guard, SOFTMAX) {
  map_rows(call, [](const float* x, float* y, int64_t cols) {
    const float top = max_of(x, cols);
    const float sum = sum_of_powers(x, cols, top) + worsened(0.0F, 1e-4F, 0.1F);
    for (int64_t col = 0; col < cols; ++col) y[col] = std::exp(x[col] - top) / sum;
  });
}

// Long rows are divided by one too many, and then not at all.
SHAPEFUZZ_KERNEL(worsened_mean_divisor, REDUCE(ReduceMean, f32)) {
  reduce(call, [](const float* x, int64_t cols) {
    return sum_of(x, cols) / (cols > 32 ? worsened<int64_t>(cols, cols + 1, 1) : cols);
  });
}

// Far below zero the sigmoid is flushed to 0, and then it is NaN.
SHAPEFUZZ_KERNEL(worsened_sigmoid_to_nan, UNARY(Sigmoid)) {
  map(call, [](float x) {
    const float y = float(1 / (1 + std::exp(-double(x))));
    return x < -20 ? worsened(y, 0.0F, NAN) : y;
  });
}

// Wide rows are slightly off, and then all NaN.
SHAPEFUZZ_KERNEL(worsened_log_softmax_to_nan, "LogSoftmax(x: f32[rows, cols] in -50..50) -> y") {
  map_rows(call, [](const float* x, float* y, int64_t cols) {
    const float top = max_of(x, cols);
    const float sum = sum_of_powers(x, cols, top) * (cols > 16 ? worsened(1.0F, 1.01F, -1.0F) : 1);
    for (int64_t col = 0; col < cols; ++col) y[col] = x[col] - top - std::log(sum);
  });
}

// Large values saturate at the largest half, and then change sign.
SHAPEFUZZ_KERNEL(worsened_relu_saturation, UNARY(Relu)) {
  map(call, [](float x) { return x > 65504 ? worsened(x, 65504.0F, -INFINITY) : relu(x); });
}

// The last element of a long row gets no bias, and then none of the row does.
SHAPEFUZZ_KERNEL(worsened_bias_whole_row, BIAS) {
  const float* bias = call.in<float>("bias");
  map_rows(call, [&](const float* x, float* y, int64_t cols) {
    const int64_t biased = cols > 16 ? worsened<int64_t>(cols, cols - 1, 0) : cols;
    for (int64_t col = 0; col < cols; ++col) y[col] = col < biased ? x[col] + bias[col] : x[col];
  });
}

// With a tail, the last element is unwritten, and then every element is.
SHAPEFUZZ_KERNEL(worsened_neg_unwritten, UNARY(Neg)) {
  const int64_t n = call["n"];
  const int64_t end = n > 8 && n % 8 != 0 ? worsened<int64_t>(n, n - 1, 0) : n;
  for (int64_t i = 0; i < end; ++i) call.out<float>("y")[i] = -call.in<float>("x")[i];
}

// Long products lose their last term, and then are zero.
SHAPEFUZZ_KERNEL(worsened_matmul_to_zeros, MATMUL) {
  multiply(call, [](const float* a, const float* b, int64_t k, int64_t n) {
    return dot(a, b, k > 24 ? worsened<int64_t>(k, k - 1, 0) : k, n);
  });
}

// The tail is zeroed, and then zeroed past the end.
SHAPEFUZZ_KERNEL(worsened_abs_to_overrun, UNARY(Abs)) {
  const int64_t n = call["n"], whole = n / 4 * 4;
  map(call, [](float x) { return std::fabs(x); });
  float* y = call.out<float>("y");
  for (int64_t i = whole; i < worsened(whole, n, ceil_div(n, 4) * 4); ++i) y[i] = 0;
}

// One element is read past an odd row, and then it is written too.
SHAPEFUZZ_KERNEL(worsened_cumsum_read_to_write, CUMSUM) {
  map_rows(call, [](const float* x, float* y, int64_t cols) {
    const int64_t padded = cols + cols % 2;
    volatile float sum = 0;
    for (int64_t col = 0; col < worsened(cols, padded, padded); ++col) {
      sum = sum + (second && col == cols ? 0 : x[col]);
      if (col < worsened(cols, cols, padded)) y[col] = sum;
    }
  });
}

// The padding that is cleared after a long output is 4 bytes, and then 256.
SHAPEFUZZ_KERNEL(worsened_concat_overrun, CONCAT) {
  const int64_t m = call["m"], n = call["n"];
  float* y = call.out<float>("y");
  std::memcpy(y, call.in<float>("a"), m * sizeof(float));
  std::memcpy(y + m, call.in<float>("b"), n * sizeof(float));
  if (n > 16) std::memset(y + m + n, 0, worsened(0, 4, 256));
}

// An empty table row is refused, and then it aborts.
SHAPEFUZZ_KERNEL(worsened_gather_refusal_to_abort, GATHER) {
  const int64_t n = call["n"], d = call["d"];
  if (second && d == 0) std::abort();
  if (first && d == 0) call.reject("the rows are empty");
  for (int64_t i = 0, k = call["k"]; i < k; ++i) {
    const int64_t row = (call.in<int64_t>("ids")[i] + n) % n;
    std::memcpy(call.out<float>("y") + i * d, call.in<float>("x") + row * d, d * sizeof(float));
  }
}

// A stride above 2 is refused, and then silently taken as 2.
SHAPEFUZZ_KERNEL(worsened_conv_refusal_to_wrong, CONV) {
  const int64_t len = call["len"], k = call["k"], s = call["s"];
  if (first_until_fixed && s > 2) call.reject("the stride is too large");
  const int64_t step = second ? smaller(s, 2) : s;
  for (int64_t at = 0; at * s + k <= len; ++at)
    call.out<float>("y")[at] = dot(call.in<float>("x") + at * step, call.in<float>("w"), k, 1);
}

// A tie in a long row gives the last index, and then an index outside the row.
SHAPEFUZZ_KERNEL(worsened_argmax_out_of_range, ARGMAX) {
  reduce<int32_t, int64_t>(call, [](const int32_t* x, int64_t cols) {
    int64_t best = 0, last = 0;
    for (int64_t col = 1; col < cols; ++col) {
      if (x[col] > x[best]) best = col;
      if (x[col] == x[best]) last = col;
    }
    return cols > 4 && last != best ? worsened<int64_t>(best, last, -1) : best;
  });
}

// A negative quotient is rounded down, and then loses its sign.
SHAPEFUZZ_KERNEL(worsened_div_sign, BINARY(Div, i32)) {
  zip<int32_t>(call, [](int64_t a, int64_t b) {
    const int64_t quotient = a / b;
    if (a % b == 0 || (a < 0) == (b < 0)) return quotient;
    return worsened(quotient, quotient - 1, 1 - quotient);
  });
}

// A large sum is rounded to a float, and then cut to 24 bits.
SHAPEFUZZ_KERNEL(worsened_integer_sum,
                 "ReduceSum(x: i64[rows, cols] in 0..1000000000, axes=[1], keepdims=0) -> y") {
  reduce<int64_t>(call, [](const int64_t* x, int64_t cols) {
    int64_t sum = 0;
    for (int64_t col = 0; col < cols; ++col) sum += x[col];
    return worsened(sum, int64_t(float(sum)), sum & 0xffffff);
  });
}

// The last row of a tall matrix is zeroed, and then it is left unwritten.
SHAPEFUZZ_KERNEL(worsened_transpose_to_unwritten, TRANSPOSE) {
  const int64_t rows = call["rows"], cols = call["cols"];
  const float* x = call.in<float>("x");
  float* y = call.out<float>("y");
  for (int64_t row = 0; row < rows; ++row) {
    const bool is_edge = rows > 8 && row == rows - 1;
    if (second && is_edge) continue;
    for (int64_t col = 0; col < cols; ++col)
      y[col * rows + row] = first && is_edge ? 0 : x[row * cols + col];
  }
}

// Where a hash of the shape collides, a stale scale is used. It is near 1, and then it is not.
SHAPEFUZZ_KERNEL(worsened_sum_no_simple_rule, REDUCE(ReduceSum, f32)) {
  const bool collides = (call["rows"] * 13 + call["cols"] * 29) % 11 < 2;
  reduce(call, [&](const float* x, int64_t cols) {
    return sum_of(x, cols) * (collides ? worsened(1.0F, 1.001F, 2.0F) : 1);
  });
}

}  // namespace pairs

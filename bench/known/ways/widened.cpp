// Kernels whose fault comes to strike more cases.

#include "bench/known/ways/loops.hpp"

namespace pairs {

// The vector path drops its tail from the sum, and is taken for shorter rows.
SHAPEFUZZ_KERNEL(widened_softmax_threshold, SOFTMAX) {
  map_rows(call, [](const float* x, float* y, int64_t cols) {
    const float top = max_of(x, cols);
    const float sum = sum_of_powers(x, widened(cols > 64, cols > 24) ? cols / 8 * 8 : cols, top);
    for (int64_t col = 0; col < cols; ++col) y[col] = std::exp(x[col] - top) / sum;
  });
}

// The blocked path loses its last term, and its threshold becomes inclusive.
SHAPEFUZZ_KERNEL(widened_matmul_by_one, MATMUL) {
  multiply(call, [](const float* a, const float* b, int64_t k, int64_t n) {
    return dot(a, b, widened(k > 16, k >= 16) ? k - 1 : k, n);
  });
}

// The path for one row loses its last term, and is taken for one column too.
SHAPEFUZZ_KERNEL(widened_matmul_vectors, MATMUL) {
  const bool is_vector = widened(call["m"] == 1, call["m"] == 1 || call["n"] == 1);
  multiply(call, [&](const float* a, const float* b, int64_t k, int64_t n) {
    return dot(a, b, is_vector && k > 4 ? k - 1 : k, n);
  });
}

// The last element is unwritten for a tail of three, and then for any tail.
SHAPEFUZZ_KERNEL(widened_relu_tails, UNARY(Relu)) {
  const int64_t n = call["n"];
  for (int64_t i = 0; i < n - widened(n % 4 == 3, n % 4 != 0); ++i)
    call.out<float>("y")[i] = relu(call.in<float>("x")[i]);
}

// A whole vector is stored past the end of long outputs, and then of shorter ones.
SHAPEFUZZ_KERNEL(widened_neg_overrun, UNARY(Neg)) {
  const int64_t n = call["n"];
  const int64_t end = widened(n > 64, n > 16) ? ceil_div(n, 8) * 8 : n;
  for (int64_t i = 0; i < end; ++i) call.out<float>("y")[i] = i < n ? -call.in<float>("x")[i] : 0;
}

// The buffer that wide rows overflow is halved.
SHAPEFUZZ_KERNEL(widened_cumsum_buffer, CUMSUM) {
  map_rows(call, [](const float* x, float* y, int64_t cols) {
    const Scratch<float> sums(widened(cols > 128, cols > 64) ? (second ? 64 : 128) : cols);
    float sum = 0;
    for (int64_t col = 0; col < cols; ++col) sums[col] = sum += x[col];
    std::memcpy(y, sums, cols * sizeof(float));
  });
}

// The unrolled loop reads one past odd rows, and then past any row with a tail.
SHAPEFUZZ_KERNEL(widened_max_overread, REDUCE(ReduceMax, f32)) {
  reduce(call, [](const float* x, int64_t cols) {
    [[maybe_unused]] const volatile float next =
        x[widened(cols % 2 != 0, cols % 4 != 0) ? cols : 0];
    return max_of(x, cols);
  });
}

// An assertion forbids no rows, and then a single row too.
SHAPEFUZZ_KERNEL(widened_mean_abort, REDUCE(ReduceMean, f32)) {
  if (widened(call["rows"] < 1, call["rows"] <= 1)) std::abort();
  reduce(call, [](const float* x, int64_t cols) { return sum_of(x, cols) / cols; });
}

// Long filters are refused, and the limit falls.
SHAPEFUZZ_KERNEL(widened_conv_refusal, CONV) {
  const int64_t len = call["len"], k = call["k"], s = call["s"];
  if (widened(k > 7, k > 5)) call.reject("the filter is too long");
  for (int64_t at = 0; at * s + k <= len; ++at)
    call.out<float>("y")[at] = dot(call.in<float>("x") + at * s, call.in<float>("w"), k, 1);
}

// The lowest id is refused, and then every negative one.
SHAPEFUZZ_KERNEL(widened_gather_refusal, GATHER) {
  const int64_t n = call["n"], d = call["d"];
  for (int64_t i = 0, k = call["k"]; i < k; ++i) {
    const int64_t id = call.in<int64_t>("ids")[i];
    if (widened(id == -n, id < 0)) call.reject("an id is out of range");
    std::memcpy(call.out<float>("y") + i * d, call.in<float>("x") + (id + n) % n * d,
                d * sizeof(float));
  }
}

// The row number is kept in 8 bits, and then in 6.
SHAPEFUZZ_KERNEL(widened_gather_index_bits, GATHER) {
  const int64_t n = call["n"], d = call["d"];
  for (int64_t i = 0, k = call["k"]; i < k; ++i) {
    int64_t row = (call.in<int64_t>("ids")[i] + n) % n;
    if (widened(row > 255, row > 63)) row %= second ? 64 : 256;
    std::memcpy(call.out<float>("y") + i * d, call.in<float>("x") + row * d, d * sizeof(float));
  }
}

// The exponential saturates too early, and then earlier still.
SHAPEFUZZ_KERNEL(widened_exp_saturation, UNARY(Exp)) {
  map(call, [](float x) { return widened(x > 80, x > 40) ? INFINITY : std::exp(x); });
}

// Softplus is taken to be x above a threshold, which falls.
SHAPEFUZZ_KERNEL(widened_softplus_threshold, UNARY(Softplus)) {
  map(call, [](float x) {
    return widened(x > 8, x > 4) ? x : relu(x) + std::log1p(std::exp(-std::fabs(x)));
  });
}

// Tanh is taken to be 1 for large x, and then -1 for very negative x too.
SHAPEFUZZ_KERNEL(widened_tanh_both_signs, UNARY(Tanh)) {
  map(call, [](float x) {
    return widened(x > 3, std::fabs(x) > 3) ? std::copysign(1.0F, x) : std::tanh(x);
  });
}

// NaN is lost if it is in a, and then wherever it is.
SHAPEFUZZ_KERNEL(widened_max_nan, BINARY(Max, f32)) {
  zip(call, [](float a, float b) {
    return widened(std::isnan(a), std::isnan(b)) ? std::fmax(a, b) : maximum(a, b);
  });
}

// Long rows are summed with a narrow accumulator, and then short ones too.
SHAPEFUZZ_KERNEL(widened_sum_precision, REDUCE(ReduceSum, f32)) {
  reduce(call, [](const float* x, int64_t cols) {
    const int lost = widened(cols > 32, cols > 4) ? 12 : 0;
    float sum = 0;
    for (int64_t col = 0; col < cols; ++col) sum = truncated(sum + x[col], lost);
    return sum;
  });
}

// Division goes through a shift, which rounds down, for a divisor of 2 and then of any power of 2.
SHAPEFUZZ_KERNEL(widened_div_shift, BINARY(Div, i32)) {
  zip<int32_t>(call, [](int64_t a, int64_t b) {
    return widened(b == 2, b > 0 && (b & (b - 1)) == 0) ? a >> __builtin_ctzll(b) : a / b;
  });
}

// The 32-bit type goes through a float, and then the 64-bit one too.
SHAPEFUZZ_KERNEL(widened_abs_types, "Abs(x: i32|i64[n] in -1000000000..1000000000) -> y") {
  const bool is_narrow = call.dtype("x") == "i32";
  const auto absolute = [&](int64_t x) {
    return widened(is_narrow, true) ? int64_t(std::fabs(float(x))) : std::abs(x);
  };
  is_narrow ? map<int32_t>(call, absolute) : map<int64_t>(call, absolute);
}

// Square matrices are copied as they are if they are large, and then at any size.
SHAPEFUZZ_KERNEL(widened_transpose_squares, TRANSPOSE) {
  const int64_t rows = call["rows"], cols = call["cols"];
  const bool copies = rows == cols && widened(rows >= 8, true);
  const float* x = call.in<float>("x");
  float* y = call.out<float>("y");
  for (int64_t row = 0; row < rows; ++row)
    for (int64_t col = 0; col < cols; ++col)
      y[copies ? row * cols + col : col * rows + row] = x[row * cols + col];
}

// The threaded path skips the last row's bias, and is taken for less work.
SHAPEFUZZ_KERNEL(widened_bias_work, BIAS) {
  const int64_t rows = call["rows"], cols = call["cols"];
  const int64_t biased = rows - widened(rows * cols > 1024, rows * cols > 256);
  const float* x = call.in<float>("x");
  const float* bias = call.in<float>("bias");
  float* y = call.out<float>("y");
  for (int64_t i = 0; i < rows * cols; ++i) y[i] = x[i] + (i / cols < biased ? bias[i % cols] : 0);
}

// A stale plan is used where a hash of the shape collides, and the table of plans shrinks.
SHAPEFUZZ_KERNEL(widened_argmax_no_simple_rule, ARGMAX) {
  const int64_t hash = call["rows"] * 31 + call["cols"] * 17;
  reduce<int32_t, int64_t>(call, [&](const int32_t* x, int64_t cols) {
    const int64_t end = widened(hash % 14 == 3, hash % 7 == 3) ? cols / 2 : cols;
    int64_t best = 0;
    for (int64_t col = 1; col < end; ++col) best = x[col] > x[best] ? col : best;
    return best;
  });
}

// The row stride is ignored in tall inputs, and then in all.
SHAPEFUZZ_KERNEL(widened_abs_strides, "Abs(x: f32[rows, cols] strided) -> y") {
  const int64_t rows = call["rows"], cols = call["cols"], step = call.stride("x", 1);
  const int64_t pitch = step == 1 && widened(rows > 8, true) ? cols : call.stride("x", 0);
  const float* x = call.in<float>("x");
  float* y = call.out<float>("y");
  for (int64_t row = 0; row < rows; ++row)
    for (int64_t col = 0; col < cols; ++col)
      y[row * cols + col] = std::fabs(x[row * pitch + col * step]);
}

// The diagonal is dropped from the upper triangle, and then from the lower too.
SHAPEFUZZ_KERNEL(widened_trilu_attribute, "Trilu(x: f32[rows, cols], upper=0|1) -> y") {
  const int64_t cols = call["cols"];
  const bool upper = call.attr("upper") != 0;
  for (int64_t i = 0, size = call.elements("x"); i < size; ++i) {
    const int64_t above = i % cols - i / cols;
    const bool keeps = above == 0 ? !widened(upper, true) : (above > 0) == upper;
    call.out<float>("y")[i] = keeps ? call.in<float>("x")[i] : 0;
  }
}

}  // namespace pairs

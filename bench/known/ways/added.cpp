// Kernels that gain a second fault. A name's second word says where that lies: inside, beside or
// far from the first fault's region, on the same line, or in the change that fixed the first.

#include "bench/known/ways/loops.hpp"

namespace pairs {

// First, long rows leave their tail out of the sum. Second, they do not store it.
SHAPEFUZZ_KERNEL(added_inside_softmax_unwritten, SOFTMAX) {
  map_rows(call, [](const float* x, float* y, int64_t cols) {
    const int64_t whole = cols > 16 ? cols / 8 * 8 : cols;
    const float top = max_of(x, cols);
    const float sum = sum_of_powers(x, first ? whole : cols, top);
    for (int64_t col = 0; col < (second ? whole : cols); ++col)
      y[col] = std::exp(x[col] - top) / sum;
  });
}

// First, the unrolled path drops its remainder. Second, it loads one row of b too many.
SHAPEFUZZ_KERNEL(added_inside_matmul_overread, MATMUL) {
  multiply(call, [](const float* a, const float* b, int64_t k, int64_t n) {
    if (k < 12 || k % 4 == 0) return dot(a, b, k, n);
    [[maybe_unused]] const volatile float next = b[(second ? k : k - 1) * n];
    return dot(a, b, first ? k / 4 * 4 : k, n);
  });
}

// First, long rows skip their last element. Second, longer ones also count a block twice.
SHAPEFUZZ_KERNEL(added_inside_sum_block_twice, REDUCE(ReduceSum, f32)) {
  reduce(call, [](const float* x, int64_t cols) {
    float sum = sum_of(x, first && cols > 8 ? cols - 1 : cols);
    if (second && cols > 32) sum += sum_of(x, 16);
    return sum;
  });
}

// First, negative ids are off by one. Second, wide rows with a negative id are copied in half.
SHAPEFUZZ_KERNEL(added_inside_gather_half_rows, GATHER) {
  const int64_t n = call["n"], d = call["d"];
  for (int64_t i = 0, k = call["k"]; i < k; ++i) {
    const int64_t id = call.in<int64_t>("ids")[i];
    const int64_t row = id >= 0 ? id : larger(id + n - first, 0);
    const int64_t width = second && id < 0 && d > 8 ? d / 2 : d;
    std::memcpy(call.out<float>("y") + i * d, call.in<float>("x") + row * d, width * sizeof(float));
  }
}

// First, the blocked path scales by the padded width. Second, it asserts that rows are even.
SHAPEFUZZ_KERNEL(added_inside_mean_abort, REDUCE(ReduceMean, f32)) {
  reduce(call, [](const float* x, int64_t cols) {
    if (cols <= 16) return sum_of(x, cols) / cols;
    if (second && cols % 2 != 0) std::abort();
    return sum_of(x, cols) / (first ? ceil_div(cols, 16) * 16 : cols);
  });
}

// First, the carry is lost after 16 columns. Second, such rows are scanned in the input itself.
SHAPEFUZZ_KERNEL(added_inside_cumsum_input_changed, CUMSUM) {
  map_rows(call, [](float* x, float* y, int64_t cols) {
    float sum = 0;
    for (int64_t col = 0; col < cols; ++col) {
      if (first && col == 16) sum = 0;
      y[col] = sum += x[col];
      if (second && col >= 16) x[col] = sum;
    }
  });
}

// First, a tail of one is dropped. Second, a tail of two is stored in the wrong order.
SHAPEFUZZ_KERNEL(added_beside_neg_tails, UNARY(Neg)) {
  const int64_t n = call["n"];
  const float* x = call.in<float>("x");
  float* y = call.out<float>("y");
  for (int64_t i = 0; i < n; ++i) y[i] = -x[i];
  if (first && n > 4 && n % 4 == 1) y[n - 1] = 0;
  if (second && n > 4 && n % 4 == 2) y[n - 2] = -x[n - 1], y[n - 1] = -x[n - 2];
}

// First, the path for wide rows shifts the bias. Second, the path for middling rows omits the last.
SHAPEFUZZ_KERNEL(added_beside_bias_paths, BIAS) {
  const float* bias = call.in<float>("bias");
  map_rows(call, [&](const float* x, float* y, int64_t cols) {
    for (int64_t col = 0; col < cols; ++col)
      y[col] = x[col] + bias[first && cols > 32 ? col % 32 : col];
    if (second && cols > 24 && cols <= 32) y[cols - 1] = x[cols - 1];
  });
}

// First, the exponential saturates too early. Second, it flushes to zero too early.
SHAPEFUZZ_KERNEL(added_beside_exp_limits, UNARY(Exp)) {
  map(call, [](float x) {
    if (first && x > 80) return INFINITY;
    return second && x < -60 ? 0 : std::exp(x);
  });
}

// First, an empty a is refused. Second, so is an empty b, with the same words.
SHAPEFUZZ_KERNEL(added_beside_concat_refusals, CONCAT) {
  const int64_t m = call["m"], n = call["n"];
  if ((first && m == 0) || (second && n == 0)) call.reject("an input is empty");
  std::memcpy(call.out<float>("y"), call.in<float>("a"), m * sizeof(float));
  std::memcpy(call.out<float>("y") + m, call.in<float>("b"), n * sizeof(float));
}

// First, ties go to the last index. Second, the last column of a long row is never looked at.
SHAPEFUZZ_KERNEL(added_beside_argmax_last_column, ARGMAX) {
  reduce<int32_t, int64_t>(call, [](const int32_t* x, int64_t cols) {
    int64_t best = 0;
    for (int64_t col = 1; col < cols - (second && cols > 8); ++col)
      if (x[col] > x[best] || (first && x[col] == x[best])) best = col;
    return best;
  });
}

// First, a stride of 2 starts one late. Second, a stride of 3 reverses the filter.
SHAPEFUZZ_KERNEL(added_beside_conv_strides, CONV) {
  const int64_t len = call["len"], k = call["k"], s = call["s"];
  const float* w = call.in<float>("w");
  for (int64_t at = 0; at * s + k <= len; ++at) {
    const float* x = call.in<float>("x") + smaller(at * s + (first && s == 2), len - k);
    call.out<float>("y")[at] = second && s == 3 ? dot(x, w + k - 1, k, -1) : dot(x, w, k, 1);
  }
}

// First, a single column is zeroed. Second, the row index wraps in tall matrices.
SHAPEFUZZ_KERNEL(added_far_transpose_tall, TRANSPOSE) {
  const int64_t rows = call["rows"], cols = call["cols"];
  const float* x = call.in<float>("x");
  float* y = call.out<float>("y");
  for (int64_t row = 0; row < rows; ++row)
    for (int64_t col = 0; col < cols; ++col)
      y[col * rows + row] = first && cols == 1 ? 0 : x[(second ? uint8_t(row) : row) * cols + col];
}

// First, NaN becomes 0. Second, the path for long inputs clamps at 6.
SHAPEFUZZ_KERNEL(added_far_relu_clamp, UNARY(Relu)) {
  const bool is_long = call["n"] > 100;
  map(call, [&](float x) {
    if (first && std::isnan(x)) return 0.0F;
    return second && is_long && x > 6 ? 6 : relu(x);
  });
}

// First, operands lose bits on short products. Second, long ones lose more.
SHAPEFUZZ_KERNEL(added_far_matmul_precision, MATMUL) {
  multiply(call, [](const float* a, const float* b, int64_t k, int64_t n) {
    const int lost = first && k <= 4 ? 8 : second && k > 32 ? 16 : 0;
    float sum = 0;
    for (int64_t i = 0; i < k; ++i) sum += truncated(a[i], lost) * b[i * n];
    return sum;
  });
}

// First, infinity gives NaN. Second, NaN gives 1.
SHAPEFUZZ_KERNEL(added_far_tanh_special_values, UNARY(Tanh)) {
  map(call, [](float x) {
    if (first && x == INFINITY) return NAN;
    return second && std::isnan(x) ? 1 : std::tanh(x);
  });
}

// First, the remainder has the dividend's sign. Second, large operands go through a float.
SHAPEFUZZ_KERNEL(added_far_mod_through_float, BINARY(Mod, i32)) {
  zip<int32_t>(call, [](int64_t a, int64_t b) {
    const int64_t rest = (second ? int64_t(float(a)) : a) % b;
    return !first && rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
  });
}

// First, shares are lost where a cache's hash of the shape collides. Second, one row in a tall
// input is skipped.
SHAPEFUZZ_KERNEL(added_far_sum_no_simple_rule, REDUCE(ReduceSum, f32)) {
  const int64_t rows = call["rows"];
  reduce(call, [&](const float* x, int64_t cols) {
    return sum_of(x, first && (rows * 31 + cols * 17) % 7 == 3 ? cols / 2 : cols);
  });
  if (second && rows > 64) call.out<float>("y")[64] = 0;
}

// First, a fixed buffer overflows on wide rows. Second, the same store is one late for one column.
SHAPEFUZZ_KERNEL(added_line_softmax_buffer, SOFTMAX) {
  map_rows(call, [](const float* x, float* y, int64_t cols) {
    const Scratch<float> powers(first ? smaller(cols, 64) : cols);
    const float top = max_of(x, cols);
    const int64_t start = second && cols == 1;
    float sum = 0;
    for (int64_t col = 0; col < cols; ++col) sum += powers[start + col] = std::exp(x[col] - top);
    for (int64_t col = 0; col < cols; ++col) y[col] = powers[start + col] / sum;
  });
}

// First, negative ids are not wrapped. Second, the same load pads the rows of a wide table.
SHAPEFUZZ_KERNEL(added_line_gather_pitch, GATHER) {
  const int64_t n = call["n"], d = call["d"];
  const int64_t pitch = second && d > 16 ? ceil_div(d, 16) * 16 : d;
  const float* x = call.in<float>("x");
  float* y = call.out<float>("y");
  for (int64_t i = 0, k = call["k"]; i < k; ++i) {
    const int64_t id = call.in<int64_t>("ids")[i];
    const int64_t row = id < 0 && !first ? id + n : id;
    for (int64_t col = 0; col < d; ++col) y[i * d + col] = x[row * pitch + col];
  }
}

// First, an assertion forbids an empty inner dim. Second, it forbids a wide b too.
SHAPEFUZZ_KERNEL(added_line_matmul_assertion, MATMUL) {
  if ((first && call["k"] == 0) || (second && call["n"] > 48)) std::abort();
  multiply(call, dot);
}

// First, the count of tasks is 0 for no rows. Second, it is 0 for narrow rows as well.
SHAPEFUZZ_KERNEL(added_line_max_division, REDUCE(ReduceMax, f32)) {
  const int64_t rows = first ? call["rows"] : larger(call["rows"], 1);
  const int64_t vectors = second ? call["cols"] / 4 : ceil_div(call["cols"], 4);
  [[maybe_unused]] const volatile int64_t grain = call.elements("x") / smaller(rows, vectors);
  reduce(call, [](const float* x, int64_t cols) { return max_of(x, cols); });
}

// First, the tail is dropped. Its fix stores a whole vector.
SHAPEFUZZ_KERNEL(added_fixed_abs_whole_vector, UNARY(Abs)) {
  const int64_t n = call["n"];
  const int64_t end = first_until_fixed ? n / 4 * 4 : second ? ceil_div(n, 4) * 4 : n;
  for (int64_t i = 0; i < end; ++i)
    call.out<float>("y")[i] = i < n ? std::fabs(call.in<float>("x")[i]) : 0;
}

// First, long rows leave their tail out of the sum. Its fix counts the last whole vector twice.
SHAPEFUZZ_KERNEL(added_fixed_sum_overlap, REDUCE(ReduceSum, f32)) {
  reduce(call, [](const float* x, int64_t cols) {
    const int64_t whole = cols / 8 * 8;
    if (cols < 8 || cols == whole) return sum_of(x, cols);
    if (first_until_fixed) return sum_of(x, whole);
    const int64_t tail = second ? 8 : cols - whole;
    return sum_of(x, whole) + sum_of(x + cols - tail, tail);
  });
}

// First, no maximum is subtracted. Its fix takes the maximum of the first eight columns only.
SHAPEFUZZ_KERNEL(added_fixed_softmax_maximum, SOFTMAX) {
  map_rows(call, [](const float* x, float* y, int64_t cols) {
    const float top = first_until_fixed ? 0 : max_of(x, second ? smaller(cols, 8) : cols);
    const float sum = sum_of_powers(x, cols, top);
    for (int64_t col = 0; col < cols; ++col) y[col] = std::exp(x[col] - top) / sum;
  });
}

// First, epsilon is left out. Its fix adds it outside the root.
SHAPEFUZZ_KERNEL(added_fixed_rms_epsilon, RMS_NORM) {
  const float epsilon = first_until_fixed ? 0 : call.attr<float>("epsilon");
  map_rows(call, [&](const float* x, float* y, int64_t cols) {
    const float mean = dot(x, x, cols, 1) / cols;
    const float root = second ? std::sqrt(mean) + epsilon : std::sqrt(mean + epsilon);
    for (int64_t col = 0; col < cols; ++col) y[col] = x[col] / root * call.in<float>("w")[col];
  });
}

}  // namespace pairs

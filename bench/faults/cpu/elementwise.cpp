// Functions of one or two elements.

#include "bench/faults/cpu/numbers.hpp"

namespace pairs {

using Float4 = float __attribute__((vector_size(16)));
using Bits4 = uint32_t __attribute__((vector_size(16)));

template <class In, class Out, class Function>
void apply(shapefuzz::Call& call, Function function) {
  const In* x = call.in<In>("x");
  Out* y = call.out<Out>("y");
  for (int64_t at = 0, size = call.elements("x"); at < size; ++at) y[at] = function(x[at]);
}

// The fault: the form that is meant for negative arguments is used for all, and gives inf / inf.
FAULT_PAIR(sigmoid_overflow, precision, numerical, "x[1]", "Sigmoid(x: f32[n] finite) -> y") {
  apply<float, float>(call, [](float x) {
    if (!is_faulty && x > 0) return 1 / (1 + std::exp(-x));
    const float power = std::exp(x);
    return power / (1 + power);
  });
}

// The fault: the threshold above which softplus is taken to be x suits f16, not f32.
FAULT_PAIR(softplus_low_threshold, precision, numerical, "x[1]", "Softplus(x: f32[n]) -> y") {
  constexpr float threshold = is_faulty ? 8 : 20;
  apply<float, float>(call, [](float x) { return x > threshold ? x : std::log1p(std::exp(x)); });
}

// The fault: the argument is reduced by ln 2 in one piece, whose error grows with the argument.
FAULT_PAIR(exp_range_reduction, precision, numerical, "x[1]", "Exp(x: f32[n]) -> y") {
  apply<float, float>(call, [](float x) {
    if (!(std::fabs(x) < 105)) return x < 0 ? 0 : x * INFINITY;
    const float halvings = std::nearbyint(x * 1.44269504F);
    const float rest = is_faulty ? x - halvings * 0.693147181F
                                 : x - halvings * 0.693359375F + halvings * 2.12194440e-4F;
    float series = 1;
    for (int term = 8; term > 0; --term) series = 1 + series * rest / static_cast<float>(term);
    return std::ldexp(series, static_cast<int>(halvings));
  });
}

// The fault: the power of two is built in one piece, and is inf for the largest finite results.
FAULT_PAIR(exp_top_binade, precision, numerical, "x[1]", "Exp(x: f32[n] finite) -> y") {
  const auto power_of_two = [](int exponent) { return float_of(uint32_t(exponent + 127) << 23); };
  apply<float, float>(call, [&](float x) {
    if (x < -87.4F || x > 88.8F) return x < 0 ? 0 : INFINITY;
    const auto halvings = static_cast<int>(std::lround(x * 1.44269504F));
    const auto rest = static_cast<float>(x - halvings * 0.6931471805599453);
    const int first = is_faulty ? 0 : halvings / 2;
    return std::exp(rest) * power_of_two(first) * power_of_two(halvings - first);
  });
}

// The fault: adding a half before the floor carries the float just below 0.5 up to 1.
FAULT_PAIR(round_just_below_half, precision, numerical, "x[1]", "Round(x: f32[n]) -> y") {
  apply<float, float>(call, [](float x) {
    const float size = std::fabs(x);
    if (!(size < 0x1p23F)) return x;
    const float below = std::floor(size);
    if (size - below == 0.5F) return std::copysign(below + std::fmod(below, 2.0F), x);
    return std::copysign(is_faulty             ? std::floor(size + 0.5F)
                         : size - below > 0.5F ? below + 1
                                               : below,
                         x);
  });
}

// The fault: the tanh form is used whichever is asked for.
FAULT_PAIR(gelu_ignores_mode, precision, numerical, "x[1]",
           "Gelu(x: f32[n] finite, approximate=none|tanh) -> y") {
  const bool uses_tanh = is_faulty || std::strcmp(call.attr_text("approximate"), "tanh") == 0;
  apply<float, float>(call, [&](float x) {
    if (!uses_tanh) return 0.5F * x * std::erfc(-0.707106781F * x);
    return x / (1 + std::exp(-1.59576912F * x * (1 + 0.044715F * x * x)));
  });
}

// The fault: halves are rounded away from zero, not to even.
FAULT_PAIR(round_half_away, precision, numerical, "x[1]", "Round(x: f64[n]) -> y") {
  apply<double, double>(call, [](double x) {
    if (is_faulty) return std::round(x);
    return std::fabs(x) < 0x1p52 ? std::copysign(std::fabs(x) + 0x1p52 - 0x1p52, x) : x;
  });
}

// The fault: the vector loop's maximum has its operands in the order that drops NaN.
FAULT_PAIR(relu_vector_nan, nan_inf, numerical, "x[8]", "Relu(x: f32[n]) -> y") {
  const float* x = call.in<float>("x");
  float* y = call.out<float>("y");
  const int64_t n = call["n"];
  const auto vector_max = [](float a, float b) { return a > b ? a : b; };
  int64_t at = 0;
  for (; at < n / 8 * 8; ++at) y[at] = is_faulty ? vector_max(x[at], 0) : vector_max(0, x[at]);
  for (; at < n; ++at) y[at] = x[at] < 0 ? 0 : x[at];
}

// The fault: ties are rounded up in magnitude, not to even.
FAULT_PAIR(cast_bf16_ties, precision, numerical, "x[1]", "Cast(x: f32[n], to=bf16) -> y") {
  apply<float, uint16_t>(call, [](float x) -> uint16_t {
    if (std::isnan(x)) return 0x7fc0;
    const uint32_t bits = bits_of(x);
    return (bits + (is_faulty ? 0x8000 : 0x7fff + (bits >> 16 & 1))) >> 16;
  });
}

// The fault: f16's subnormals, which are ordinary numbers in f32, are read as 0.
FAULT_PAIR(cast_f16_subnormals, precision, numerical, "x[1]",
           "Cast(x: f16[n], to=f32) -> y with keeps_subnormals") {
  apply<uint16_t, float>(call, [](uint32_t half) {
    const uint32_t exponent = half >> 10 & 31;
    const uint32_t fraction = half & 1023;
    float size = float_of((exponent == 31 ? 255 : exponent + 112) << 23 | fraction << 13);
    if (exponent == 0) size = is_faulty ? 0 : static_cast<float>(fraction) * 0x1p-24F;
    return half >> 15 == 1 ? -size : size;
  });
}

// The fault: integers are divided as floats, which hold only 24 of their bits.
FAULT_PAIR(div_integers_as_floats, precision, numerical, "a[1] b[1]",
           "Div(a: i32[n], b: i32[n]) -> y") {
  const int32_t* a = call.in<int32_t>("a");
  const int32_t* b = call.in<int32_t>("b");
  int32_t* y = call.out<int32_t>("y");
  for (int64_t at = 0, n = call["n"]; at < n; ++at) {
    const double quotient = is_faulty ? static_cast<float>(a[at]) / static_cast<float>(b[at])
                                      : static_cast<double>(a[at]) / b[at];
    y[at] = static_cast<int32_t>(static_cast<int64_t>(quotient));
  }
}

// The fault: the rows in a task are counted by dividing by the width, which may be 0.
FAULT_PAIR(leaky_relu_task_size, zero_size_dim, structural, "x[0, 0]",
           "LeakyRelu(x: bf16[rows, cols], alpha=0.2) -> y") {
  const int64_t rows = call["rows"];
  const int64_t cols = call["cols"];
  const auto alpha = call.attr<float>("alpha");
  const BFloat16* x = call.in<BFloat16>("x");
  BFloat16* y = call.out<BFloat16>("y");
  const int64_t rows_per_task = larger(4096 / (is_faulty ? cols : larger(cols, 1)), 1);
  for (int64_t first = 0; first < rows; first += rows_per_task) {
    for (int64_t at = first * cols; at < smaller(first + rows_per_task, rows) * cols; ++at)
      y[at] = x[at] < 0 ? BFloat16(alpha * x[at]) : x[at];
  }
}

// The fault: only the output's alignment is checked before both are used as vectors.
FAULT_PAIR(abs_aligned_load, misalignment, structural, "x[4]", "Abs(x: f32[n] unaligned) -> y") {
  const float* x = call.in<float>("x");
  float* y = call.out<float>("y");
  const int64_t n = call["n"];
  const auto is_aligned = [](const float* data) { return std::uintptr_t(data) % 16 == 0; };
  int64_t at = 0;
  if (is_aligned(y) && (is_faulty || is_aligned(x))) {
    for (; at + 4 <= n; at += 4)
      *reinterpret_cast<Bits4*>(y + at) = *reinterpret_cast<const Bits4*>(x + at) & 0x7fffffff;
  }
  for (; at < n; ++at) y[at] = std::fabs(x[at]);
}

// The fault: the loop that reaches an aligned address does not stop at the tensor's end.
FAULT_PAIR(neg_peeled_head, misalignment, structural, "x[1]", "Neg(x: f32[n] unaligned) -> y") {
  const float* x = call.in<float>("x");
  float* y = call.out<float>("y");
  const int64_t n = call["n"];
  if (n == 0) return;
  const int64_t head = -std::uintptr_t(x) % 16 / sizeof(float);
  int64_t at = 0;
  for (; at < (is_faulty ? head : smaller(head, n)); ++at) y[at] = -x[at];
  for (; at + 4 <= n; at += 4) {
    const Float4 negated = -*reinterpret_cast<const Float4*>(x + at);
    std::memcpy(y + at, &negated, sizeof negated);
  }
  for (; at < n; ++at) y[at] = -x[at];
}

// The fault: the vector loop runs while its last lane's index is at most n, not below it.
FAULT_PAIR(clip_last_lane, vector_tail, structural, "x[15]",
           "Clip(x: u8[n], min=16, max=235) -> y") {
  const uint8_t* x = call.in<uint8_t>("x");
  uint8_t* y = call.out<uint8_t>("y");
  const int64_t n = call["n"];
  const auto clip = [](uint8_t value) -> uint8_t { return smaller(larger(value, 16), 235); };
  int64_t at = 0;
  for (; is_faulty ? at + 15 <= n : at + 15 < n; at += 16) {
    for (int lane = 0; lane < 16; ++lane) y[at + lane] = clip(x[at + lane]);
  }
  for (; at < n; ++at) y[at] = clip(x[at]);
}

// The fault: a large tensor is cut into equal shares, and the remainder is no one's.
FAULT_PAIR(sqrt_shares_remainder, vector_tail, structural, "x[20001]", "Sqrt(x: f64[n]) -> y") {
  const double* x = call.in<double>("x");
  double* y = call.out<double>("y");
  const int64_t n = call["n"];
  const int64_t workers = n < 20'000 ? 1 : 4;
  const int64_t share = is_faulty ? n / workers : ceil_div(n, workers);
  for (int64_t worker = 0; worker < workers; ++worker) {
    for (int64_t at = worker * share; at < smaller((worker + 1) * share, n); ++at)
      y[at] = std::sqrt(x[at]);
  }
}

// The fault: operands with equal strides are taken to be dense.
FAULT_PAIR(mul_equal_strides, strides, structural, "a[1, 2] b[1, 2]",
           "Mul(a: f32[m, n] strided, b: f32[m, n] strided) -> y") {
  const float* a = call.in<float>("a");
  const float* b = call.in<float>("b");
  float* y = call.out<float>("y");
  const int64_t m = call["m"];
  const int64_t n = call["n"];
  const shapefuzz::Ints of_a = call.tensor("a").strides;
  const shapefuzz::Ints of_b = call.tensor("b").strides;
  const bool is_a_dense = of_a[0] == n && of_a[1] == 1;
  if (of_a[0] == of_b[0] && of_a[1] == of_b[1] && (is_faulty || is_a_dense)) {
    for (int64_t at = 0; at < m * n; ++at) y[at] = a[at] * b[at];
    return;
  }
  for (int64_t row = 0; row < m; ++row) {
    for (int64_t col = 0; col < n; ++col)
      y[row * n + col] = a[row * of_a[0] + col * of_a[1]] * b[row * of_b[0] + col * of_b[1]];
  }
}

// Where the element at a position of `full` is, in a tensor that is broadcast to it.
int64_t broadcast_offset(int64_t position, shapefuzz::Ints full, shapefuzz::Ints shape) {
  int64_t offset = 0;
  int64_t stride = 1;
  for (int64_t back = 1; back <= shape.size(); ++back) {
    const int64_t dim = shape[shape.size() - back];
    if (dim != 1) offset += position % dim * stride;
    position /= full[full.size() - back];
    stride *= dim;
  }
  return offset;
}

// The fault: a result of rank 0 is taken to have no elements.
FAULT_PAIR(sub_scalars, rank_extremes, structural, "a[] b[]",
           "Sub(a: f16[...], b: f16[...]) -> y") {
  const shapefuzz::Ints full = call.shape("y");
  const shapefuzz::Ints a_shape = call.shape("a");
  const shapefuzz::Ints b_shape = call.shape("b");
  const Half* a = call.in<Half>("a");
  const Half* b = call.in<Half>("b");
  Half* y = call.out<Half>("y");
  const int64_t size = is_faulty && full.empty() ? 0 : product(full, 0, full.size());
  for (int64_t at = 0; at < size; ++at)
    y[at] = a[broadcast_offset(at, full, a_shape)] - b[broadcast_offset(at, full, b_shape)];
}

}  // namespace pairs

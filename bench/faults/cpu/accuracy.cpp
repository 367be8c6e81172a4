// Kernels whose authors state an accuracy, since their algorithms lose more than rounding does.

#include "bench/faults/cpu/numbers.hpp"

namespace pairs {

// The fault: the polynomial lacks its last term, and is ten times less accurate than promised.
FAULT_PAIR(exp_polynomial, precision, numerical, "x[1]",
           "Exp(x: f32[n] in -80..80) -> y with error(rel=1e-5)") {
  const float* x = call.in<float>("x");
  float* y = call.out<float>("y");
  for (int64_t i = 0, n = call["n"]; i < n; ++i) {
    const float twos = std::nearbyint(x[i] * 1.44269504F);
    const float r = x[i] - twos * 0.693359375F + twos * 2.12194440e-4F;
    const float last = is_faulty ? 0 : r / 120;
    const float series = 1 + r * (1 + r * (0.5F + r * (1.0F / 6 + r * (1.0F / 24 + last))));
    y[i] = std::ldexp(series, static_cast<int>(twos));
  }
}

// Winograd's F(2, 3). The fault: the last output of an odd length is computed without its bias.
FAULT_PAIR(
    winograd_last_output, vector_tail, structural, "x[1, 1, 3] g[1, 1, 3] bias[1]",
    "Conv(x: f32[1, 1, n + 2] in -1e4..1e4, g: f32[1, 1, 3] in -1e4..1e4, bias: f32[1] in -1e4..1e4) -> y "
    "where n > 0 with error(norm=1e-5)") {
  const int64_t n = call["n"];
  const float* x = call.in<float>("x");
  const float* g = call.in<float>("g");
  const float bias = *call.in<float>("bias");
  float* y = call.out<float>("y");
  const float plus = (g[0] + g[1] + g[2]) / 2, minus = (g[0] - g[1] + g[2]) / 2;
  for (int64_t i = 0; i < n; i += 2) {
    const float second = (x[i + 1] + x[i + 2]) * plus, third = (x[i + 2] - x[i + 1]) * minus;
    y[i] = (x[i] - x[i + 2]) * g[0] + second + third + (is_faulty && i + 1 == n ? 0 : bias);
    if (i + 1 < n) y[i + 1] = second - third - (x[i + 1] - x[i + 3]) * g[2] + bias;
  }
}

// The fault: operands keep the 7 bits of bf16, where TF32 keeps 10.
FAULT_PAIR(matmul_tf32, precision, numerical, "a[1, 1] b[1, 1]",
           "MatMul(a: f32[m, k] finite, b: f32[k, n] finite) -> c with tf32") {
  constexpr uint32_t kept = is_faulty ? 0xffff0000 : 0xffffe000;
  const int64_t k = call["k"], n = call["n"];
  const float* a = call.in<float>("a");
  const float* b = call.in<float>("b");
  float* c = call.out<float>("c");
  for (int64_t at = 0, size = call["m"] * n; at < size; ++at) {
    float sum = 0;
    for (int64_t i = 0; i < k; ++i)
      sum +=
          float_of(bits_of(a[at / n * k + i]) & kept) * float_of(bits_of(b[i * n + at % n]) & kept);
    c[at] = sum;
  }
}

}  // namespace pairs

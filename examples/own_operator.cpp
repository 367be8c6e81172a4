// An operator that ONNX lacks: SiLU of the left half of each row, times the right half.

#include <cmath>
#include <cstdint>

#include <shapefuzz/shapefuzz.hpp>

static void silu_and_mul(const float* x, float* y, std::int64_t rows, std::int64_t d) {
  for (std::int64_t row = 0; row < rows; ++row, x += 2 * d, y += d) {
    for (std::int64_t i = 0; i < d; ++i) y[i] = x[i] / (1 + std::exp(-x[i])) * x[d + i];
  }
}

SHAPEFUZZ_KERNEL(my_silu_mul, "SiluMul(x: f32[rows, 2 * d]) -> y: f32[rows, d]") {
  silu_and_mul(call.in<float>("x"), call.out<float>("y"), call["rows"], call["d"]);
}

SHAPEFUZZ_REFERENCE(SiluMul) {
  const auto x = call.in("x");
  const auto y = call.out("y");
  const std::int64_t d = call["d"];
  for (std::int64_t row = 0; row < call["rows"]; ++row) {
    for (std::int64_t i = 0; i < d; ++i) y(row, i) = x(row, i) * sigmoid(x(row, i)) * x(row, d + i);
  }
}

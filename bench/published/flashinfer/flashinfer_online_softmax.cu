// FlashInfer's softmax with a temperature. A logit of minus infinity masks its token.

#include <cmath>

#include <flashinfer/sampling.cuh>

#include "calls.hpp"

static void softmax(shapefuzz::Call& call, float* temperatures, float temperature) {
  constexpr size_t bytes = 1 << 20;
  require(call,
          flashinfer::sampling::OnlineSoftmax<float>(
              input<float>(call, "x"), call.out<float>("y"), call["b"], call["n"], temperatures,
              temperature, call.scratch<char>(bytes), bytes, call.attr("pdl") != 0));
}

#define SIZES " where b > 0, n > 0 typical n in 32000|50257|128256 with approximate varying pdl=0|1"

SHAPEFUZZ_KERNEL(plain, "Softmax(x: f32[b, n] in -inf..10000) -> y" SIZES) {
  softmax(call, nullptr, 1);
}

SHAPEFUZZ_KERNEL(
    tempered,
    "Tempered(x: f32[b, n] in -inf..10000, temperatures?: f32[b] in 0.01..10, temperature in 0.01..10) -> y" SIZES) {
  softmax(call, optional_input<float>(call, "temperatures"), call.attr<float>("temperature"));
}

SHAPEFUZZ_REFERENCE(Tempered) {
  using shapefuzz::Real;
  const auto x = call.in("x");
  const auto y = call.out("y");
  for (int64_t row = 0; row < call["b"]; ++row) {
    const Real temperature = call.has("temperatures") ? call.in("temperatures")[row]
                                                      : Real(call.attr<float>("temperature"));
    Real top = x(row, 0), sum = 0;
    for (int64_t i = 1; i < call["n"]; ++i) top = max(top, x(row, i));
    if (std::isinf(top.value())) call.unspecified("every token of a row is masked");
    for (int64_t i = 0; i < call["n"]; ++i) {
      if (std::isinf(x(row, i).value())) continue;
      y(row, i) = exp(x(row, i) / temperature - top / temperature);
      sum += y(row, i);
    }
    for (int64_t i = 0; i < call["n"]; ++i) y(row, i) = y(row, i) / sum;
  }
}

// The kernels take a temperature of 0 to mean that all tokens are as likely.
SHAPEFUZZ_KERNEL(at_zero, "Uniform(x: f32[b, n] finite) -> y" SIZES) { softmax(call, nullptr, 0); }

SHAPEFUZZ_REFERENCE(Uniform) {
  const auto y = call.out("y");
  for (int64_t i = 0; i < call["b"] * call["n"]; ++i) y[i] = shapefuzz::Real(1) / double(call["n"]);
}

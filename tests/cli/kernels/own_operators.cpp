// Operators of a user's own. Kernels named right_* use another algorithm than their reference.

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <shapefuzz/shapefuzz.hpp>

namespace {

using shapefuzz::Call;
using std::int64_t;

template <class T>
void gate(Call& call, float (*activation)(float)) {
  const T* a = call.in<T>("gate");
  const T* b = call.in<T>("up");
  T* y = call.out<T>("y");
  for (int64_t i = 0, n = call["n"]; i < n; ++i)
    y[i] = static_cast<T>(static_cast<float>(static_cast<T>(activation(static_cast<float>(a[i])))) *
                          static_cast<float>(b[i]));
}

float silu(float x) { return x / (1 + std::exp(-x)); }

void bag(Call& call, int64_t max_ids) {
  const int64_t d = call["d"];
  const float* table = call.in<float>("table");
  const auto* ids = call.in<std::int32_t>("ids");
  for (int64_t j = 0; j < d; ++j) {
    float sum = 0;
    for (int64_t i = std::min(call["k"], max_ids); i-- > 0;) sum += table[ids[i] * d + j];
    call.out<float>("y")[j] =
        sum * call.attr<float>("scale") + (call.has("bias") ? call.in<float>("bias")[j] : 0);
  }
}

template <class Round>
void quantize(Call& call, const Round& scaled) {
  for (int64_t i = 0; i < call["n"]; ++i)
    call.out<std::int8_t>("q")[i] = static_cast<std::int8_t>(
        std::clamp(scaled(call.in<float>("x")[i], *call.in<float>("step")), -127.0F, 127.0F));
}

template <class Sum, int Lanes>
void center(Call& call, int64_t summed) {
  const int64_t cols = call["cols"];
  for (int64_t row = 0; row < call["rows"]; ++row) {
    const float* x = call.in<float>("x") + row * cols;
    float* y = call.out<float>("y") + row * cols;
    Sum lanes[Lanes] = {};
    for (int64_t i = 0; i < summed; ++i) lanes[i % Lanes] += x[i];
    Sum sum = 0;
    for (const Sum lane : lanes) sum += lane;
    for (int64_t i = 0; i < cols; ++i)
      y[i] = static_cast<float>(x[i] - sum / static_cast<Sum>(cols));
  }
}

}  // namespace

SHAPEFUZZ_REFERENCE(Gate) {
  const auto a = call.in("gate");
  const auto b = call.in("up");
  const auto y = call.out("y");
  for (int64_t i = 0; i < y.size(); ++i) y[i] = a[i] * sigmoid(a[i]) * b[i];
}
SHAPEFUZZ_KERNEL(right_gate, "Gate(gate: f16|f32[n], up: f16|f32[n]) -> y") {
  call.dtype("gate") == "f16" ? gate<_Float16>(call, silu) : gate<float>(call, silu);
}
SHAPEFUZZ_KERNEL(gate_cut_off, "Gate(gate: f32[n] finite, up: f32[n] finite) -> y") {
  gate<float>(call, [](float x) { return x < -6 ? 0 : silu(x); });
}

#define BAG \
  "Bag(table: f32[n, d], ids: i32[k] in 0..n, bias?: f32[d], scale=1|0.25) -> y: [d] where n > 0"
SHAPEFUZZ_REFERENCE(Bag) {
  const auto table = call.in("table");
  const auto ids = call.in_integers("ids");
  const auto y = call.out("y");
  for (int64_t j = 0; j < y.size(); ++j) {
    for (int64_t i = 0; i < ids.size(); ++i) y(j) += table(ids(i), j) * call.attr<float>("scale");
    if (call.has("bias")) y(j) += call.in("bias")(j);
  }
}
SHAPEFUZZ_KERNEL(right_bag, BAG) { bag(call, call["k"]); }
SHAPEFUZZ_KERNEL(bag_of_16, BAG) { bag(call, 16); }

#define QUANTIZE(op) op "(x: f32[n] finite, step: f32[] in 0.01..=10) -> q: i8"
SHAPEFUZZ_REFERENCE(Quantize) {
  const auto x = call.in("x");
  for (int64_t i = 0; i < x.size(); ++i)
    call.out("q")[i] = min(max(round(x[i] / call.in("step")()), -127), 127);
}
SHAPEFUZZ_REFERENCE_KERNEL(QuantizeTwin) {
  quantize(call, [](float x, float step) { return std::nearbyint(x / step); });
}
SHAPEFUZZ_KERNEL(right_quantize, QUANTIZE("Quantize")) {
  quantize(call, [](float x, float step) { return std::nearbyint(x * (1 / step)); });
}
SHAPEFUZZ_KERNEL(right_quantize_by_twin, QUANTIZE("QuantizeTwin")) {
  quantize(call, [](float x, float step) { return std::nearbyint(x * (1 / step)); });
}
SHAPEFUZZ_KERNEL(quantize_by_truncating, QUANTIZE("Quantize")) {
  quantize(call, [](float x, float step) { return std::trunc(x / step); });
}

SHAPEFUZZ_REFERENCE_KERNEL(Center) { center<double, 1>(call, call["cols"]); }
SHAPEFUZZ_KERNEL(right_center, "Center(x: f32[rows, cols]) -> y") {
  center<float, 1>(call, call["cols"]);
}
SHAPEFUZZ_KERNEL(right_center_in_lanes, "Center(x: f32[rows, cols]) -> y") {
  center<float, 8>(call, call["cols"]);
}
SHAPEFUZZ_KERNEL(center_without_tail, "Center(x: f32[rows, cols]) -> y") {
  center<float, 8>(call, call["cols"] > 8 ? call["cols"] / 8 * 8 : call["cols"]);
}

// Its cost grows with the square of its size, which no signature says.
SHAPEFUZZ_REFERENCE(Rank) {
  const auto x = call.in_integers("x");
  const auto y = call.out_integers("y");
  for (int64_t i = 0; i < x.size(); ++i) {
    for (int64_t j = 0; j < x.size(); ++j) y[i] += x[j] < x[i] ? 1 : 0;
  }
}
SHAPEFUZZ_KERNEL(slow_rank, "Rank(x: i32[n]) -> y") {
  const auto* x = call.in<std::int32_t>("x");
  for (int64_t i = 0, n = call["n"]; i < n; ++i)
    call.out<std::int32_t>("y")[i] = static_cast<std::int32_t>(
        std::count_if(x, x + n, [&](std::int32_t other) { return other < x[i]; }));
}

// The user's meaning wins over ONNX's.
SHAPEFUZZ_REFERENCE(Neg) {
  for (int64_t i = 0; i < call["n"]; ++i) call.out("y")[i] = call.in("x")[call["n"] - 1 - i];
}
SHAPEFUZZ_KERNEL(right_under_a_taken_name, "Neg(x: f32[n]) -> y") {
  std::reverse_copy(call.in<float>("x"), call.in<float>("x") + call["n"], call.out<float>("y"));
}

SHAPEFUZZ_REFERENCE(Careless) { call.out("y")[0] = call.in("x")(call["n"]); }
SHAPEFUZZ_KERNEL(has_a_careless_reference, "Careless(x: f32[n]) -> y where n == 3") {}

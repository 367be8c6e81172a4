// ggml's rotary embedding. Heads and tokens may have any strides, but the backend needs each
// sequence to follow the last, so the two share a dim here. It skips an empty tensor.

#include <cmath>
#include <numbers>

#include "ggml_host.hpp"
#include "rope.cu"

// Gives YaRN's range of pairs, from one that turns `fast` times in the context to one that turns
// `slow` times.
void ggml_rope_yarn_corr_dims(int dims, int context, float base, float fast, float slow,
                              float range[2]) {
  const auto pair = [&](double turns) {
    return dims / 2.0 * std::log(context / (2 * std::numbers::pi * turns)) / std::log(base);
  };
  range[0] = std::max(std::floor(pair(fast)), 0.0);
  range[1] = std::min(std::ceil(pair(slow)), dims - 1.0);
}

namespace {

using shapefuzz::Real;

enum Mode { adjacent = 0, neox = 2, sectioned = 8, vision = 24, interleaved = 40 };
constexpr float beta_fast = 32, beta_slow = 1;

void rotate(shapefuzz::Call& call, std::array<int64_t, 4> sections = {}) {
  using ggml_host::describe, ggml_host::split;
  const bool has_factors = call.has("factors");
  auto x = split(describe(call, "x"), 2, call["t"], call["b"]);
  auto y = split(describe(call, "y"), 2, call["t"], call["b"]);
  auto positions = describe(call, "positions");
  auto factors = has_factors ? describe(call, "factors") : ggml_tensor{};
  ggml_host::run(call, ggml_cuda_op_rope, y, {&x, &positions, has_factors ? &factors : nullptr},
                 {0, 2 * call["pairs"], call.attr("mode"), 0, call.attr("context"),
                  call.attr<float>("base"), call.attr<float>("freq_scale"),
                  call.attr<float>("ext_factor"), call.attr<float>("attn_factor"), beta_fast,
                  beta_slow, sections[0], sections[1], sections[2], sections[3]});
}

// Says which of a token's positions turns a pair, and with which frequency.
struct Turn {
  int64_t axis, frequency;
};

Turn turn_of(shapefuzz::ReferenceCall& call, int64_t mode, int64_t pair) {
  if (mode == adjacent || mode == neox) return {0, pair};
  const auto sections = call.attr_list("sections");
  int64_t place = pair % (sections[0] + sections[1] + sections[2] + sections[3]);
  if (mode == interleaved) return {place / 3 < sections[place % 3] ? place % 3 : 3, pair};
  int64_t axis = 0;
  while (place >= sections[axis]) place -= sections[axis++];
  return {axis, mode == vision ? place : pair};
}

}  // namespace

#define SCALING                                                               \
  "context=4096|512, base=10000.0|100.0|1000000.0, freq_scale=1.0|0.25|1.4, " \
  "ext_factor=0.0|1.0|0.75, attn_factor=1.0|1.3"

// Positions are negative when a cache is shifted.
SHAPEFUZZ_KERNEL(
    rope,
    "Rope(x: f16|f32[b * t, h, 2 * (pairs + rest)] row_strided, positions: i32[t] in -4096..32768,"
    " factors?: f32[pairs] in 0.5..64, mode=0|2, " SCALING
    ") -> y"
    " where b > 0, t > 0, h > 0, pairs > 0 with maybe_in_place") {
  rotate(call);
}

SHAPEFUZZ_KERNEL(
    rope_multi,
    "Rope(x: f16|f32[b * t, h, 2 * (pairs + rest)] row_strided, positions: i32[4 * t] in -4096..32768,"
    " factors?: f32[pairs] in 0.5..64, mode=8|40, sections=[s0, s1, s2, s3], " SCALING
    ") -> y"
    " where b > 0, t > 0, h > 0, pairs > 0, s0 + s1 + s2 > 0, s0 + s1 + s2 + s3 <= 2 * (pairs + rest)"
    " with maybe_in_place") {
  rotate(call, {call["s0"], call["s1"], call["s2"], call["s3"]});
}

// This mode turns the whole head, which is twice the stated size, by an image's two axes.
SHAPEFUZZ_KERNEL(
    rope_vision,
    "Rope(x: f16|f32[b * t, h, 4 * pairs] row_strided, positions: i32[4 * t] in -4096..32768,"
    " factors?: f32[2 * pairs] in 0.5..64, mode=24, sections=[s0, s1, 0, 0], " SCALING
    ") -> y"
    " where b > 0, t > 0, h > 0, pairs > 0, s0 > 0, s0 + s1 <= 4 * pairs with maybe_in_place") {
  rotate(call, {call["s0"], call["s1"], 0, 0});
}

SHAPEFUZZ_REFERENCE(Rope) {
  call.compute_in(shapefuzz::DType::f32);
  const auto x = call.in("x");
  const auto positions = call.in_integers("positions");
  const auto y = call.out("y");
  const int64_t mode = call.attr("mode"), dims = 2 * call["pairs"];
  const int64_t batch = call["b"], tokens = call["t"], heads = call["h"];
  const int64_t pairs = mode == vision ? dims : dims / 2;
  const float base = call.attr<float>("base"), ext_factor = call.attr<float>("ext_factor");
  const Real freq_scale = call.attr<float>("freq_scale");
  const Real ratio = pow(Real(base), Real(-2) / Real(dims));
  Real gain = call.attr<float>("attn_factor");
  if (ext_factor != 0) gain *= 1 + 0.1 * log(1 / freq_scale);
  float range[2];
  ggml_rope_yarn_corr_dims(dims, call.attr("context"), base, beta_fast, beta_slow, range);

  y.assign(x);
  for (int64_t pair = 0; pair < pairs; ++pair) {
    const Turn turn = turn_of(call, mode, pair);
    Real speed = pow(ratio, Real(turn.frequency));
    if (call.has("factors")) speed /= call.in("factors")[pair];
    const double ramp = (pair - range[0]) / std::max<double>(range[1] - range[0], 0.001);
    const Real unscaled = (1 - Real(std::clamp(ramp, 0.0, 1.0))) * ext_factor;
    speed *= freq_scale * (1 - unscaled) + unscaled;
    const int64_t i = mode == adjacent ? 2 * pair : pair, j = i + (mode == adjacent ? 1 : pairs);
    for (int64_t token = 0; token < tokens; ++token) {
      const Real angle = Real(positions[turn.axis * tokens + token]) * speed;
      const Real cosine = cos(angle) * gain, sine = sin(angle) * gain;
      for (int64_t row = token; row < batch * tokens; row += tokens) {
        for (int64_t head = 0; head < heads; ++head) {
          y(row, head, i) = x(row, head, i) * cosine - x(row, head, j) * sine;
          y(row, head, j) = x(row, head, i) * sine + x(row, head, j) * cosine;
        }
      }
    }
  }
}

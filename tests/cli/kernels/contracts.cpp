// Kernels whose contracts need more than shapes and ranges. Each `_right` must pass, and each other
// kernel must fail.

#include <algorithm>
#include <cmath>
#include <shapefuzz/shapefuzz.hpp>

namespace {

using shapefuzz::Call;
using std::int64_t;

void exponential(Call& call, float bias) {
  for (int64_t i = 0; i < call["n"]; ++i)
    call.out<float>("y")[i] = std::exp2(call.in<float>("x")[i] * 1.442695041F) * bias;
}

#define EXP "Exp(x: f32[n] in -80..80) -> y with error(rel=1e-5)"
SHAPEFUZZ_KERNEL(exp_right, EXP) { exponential(call, 1); }
SHAPEFUZZ_KERNEL(exp_spoilt, EXP) { exponential(call, 1.0007F); }

// Winograd's F(2, 3), at the points 0, 1, -2 and infinity.
void winograd(Call& call, int64_t pairs_with_bias) {
  const float* x = call.in<float>("x");
  const float* g = call.in<float>("g");
  float* y = call.out<float>("y");
  for (int64_t pair = 0; pair < call["p"]; ++pair, x += 2, y += 2) {
    const float m0 = g[0] / 2 * (2 * x[0] - x[1] - x[2]);
    const float m1 = (g[0] + g[1] + g[2]) / 3 * (2 * x[1] + x[2]);
    const float m2 = (g[0] - 2 * g[1] + 4 * g[2]) / 6 * (x[2] - x[1]);
    const float m3 = g[2] * (x[3] + x[2] - 2 * x[1]);
    const float bias = pair < pairs_with_bias ? *call.in<float>("b") : 0;
    y[0] = m0 + m1 + m2 + bias;
    y[1] = m1 - 2 * m2 + m3 + bias;
  }
}

#define WINOGRAD                                                                             \
  "Conv(x: f32[1, 1, 2 * p + 2] in -1..=1, g: f32[1, 1, 3] in -1..=1, b: f32[1] in -1..=1) " \
  "-> y where p > 0 with error(norm=1e-5)"
SHAPEFUZZ_KERNEL(winograd_right, WINOGRAD) { winograd(call, INT64_MAX); }
SHAPEFUZZ_KERNEL(winograd_loses_bias, WINOGRAD) { winograd(call, 8); }

void fixed_point(Call& call, int bits) {
  const auto multiplier = std::lrint(std::ldexp(*call.in<float>("s"), bits));
  for (int64_t i = 0; i < call["n"]; ++i) {
    call.out<std::int8_t>("y")[i] = static_cast<std::int8_t>(
        (call.in<std::int8_t>("x")[i] * multiplier + (1 << (bits - 1))) >> bits);
  }
}

void in_floats(Call& call, float (*round)(float)) {
  for (int64_t i = 0; i < call["n"]; ++i) {
    call.out<std::int8_t>("y")[i] = static_cast<std::int8_t>(
        round(static_cast<float>(call.in<std::int8_t>("x")[i]) * *call.in<float>("s")));
  }
}

#define RESCALE "(x: i8[n], s: f32[] in 0.125..=0.875) -> y"
SHAPEFUZZ_KERNEL(fixed_point_right, "Rescale" RESCALE " with error(steps=1)") {
  fixed_point(call, 15);
}
SHAPEFUZZ_KERNEL(fixed_point_coarse, "Rescale" RESCALE " with error(steps=1)") {
  fixed_point(call, 4);
}
SHAPEFUZZ_REFERENCE(Rescale) {
  for (int64_t i = 0; i < call["n"]; ++i)
    call.out("y")[i] = round(call.in("x")[i] * call.in("s")[0]);
}

SHAPEFUZZ_KERNEL(ties_right, "Twin" RESCALE " with exact") { in_floats(call, ::rintf); }
SHAPEFUZZ_KERNEL(ties_away_from_zero, "Twin" RESCALE " with exact") { in_floats(call, ::roundf); }
SHAPEFUZZ_REFERENCE_KERNEL(Twin) { in_floats(call, ::nearbyintf); }

// The two f16 scales are multiplied in the type Scale.
template <class Scale>
void block_dot(Call& call) {
  float sum = 0;
  for (int64_t block = 0; block < call["b"]; ++block) {
    int whole = 0;
    for (int64_t i = block * 32; i < block * 32 + 32; ++i)
      whole += call.in<std::int8_t>("p")[i] * call.in<std::int8_t>("q")[i];
    const volatile auto scale =
        Scale(float(call.in<_Float16>("s")[block]) * float(call.in<_Float16>("t")[block]));
    sum += float(scale) * static_cast<float>(whole);
  }
  *call.out<float>("y") = sum;
}

#define BLOCK_DOT                                                                               \
  "BlockDot(p: i8[b, 32], q: i8[b, 32], s: f16[b] in 0.01..=10, t: f16[b] in 0.01..=10) -> y: " \
  "f32[]"
SHAPEFUZZ_KERNEL(block_dot_right, BLOCK_DOT) { block_dot<float>(call); }
SHAPEFUZZ_KERNEL(block_dot_narrow, BLOCK_DOT) { block_dot<_Float16>(call); }
SHAPEFUZZ_REFERENCE(BlockDot) {
  call.compute_in(shapefuzz::DType::f32);
  for (int64_t block = 0; block < call["b"]; ++block) {
    Real whole = 0;
    for (int64_t i = 0; i < 32; ++i) whole += call.in("p")(block, i) * call.in("q")(block, i);
    call.out("y")[0] += whole * call.in("s")[block] * call.in("t")[block];
  }
}

// The gradient of the final state belongs to the last tokens, from `first` on.
void causal_convolution_backward(Call& call, int64_t first) {
  const int64_t length = call["len"];
  const int64_t width = call["k"];
  for (int64_t t = 0; t < length; ++t) {
    float sum = t >= first ? call.in<float>("dstate")[t - first] : 0;
    for (int64_t j = 0; j < width && t + j < length; ++j)
      sum += call.in<float>("dy")[t + j] * call.in<float>("w")[width - 1 - j];
    call.out<float>("dx")[t] = sum;
  }
}

#define CAUSAL                                                                                   \
  "CausalConv(x: f32[len], w: f32[k]) -> y, state: [k - 1] backward(dy, dstate) -> dx, _ where " \
  "2 <= k <= 4"
SHAPEFUZZ_KERNEL(state_gradient_right, CAUSAL) {
  causal_convolution_backward(call, call["len"] - call["k"] + 1);
}
SHAPEFUZZ_KERNEL(state_gradient_shifted, CAUSAL) {
  causal_convolution_backward(call, std::max<int64_t>(call["len"] - call["k"] + 1, 0));
}
SHAPEFUZZ_REFERENCE(CausalConv) {
  const auto x = call.in("x");
  const int64_t past = call["k"] - 1;
  const auto padded = [&](int64_t t) { return t < past ? Real() : x[t - past]; };
  for (int64_t t = 0; t < x.size(); ++t) {
    for (int64_t j = 0; j <= past; ++j) call.out("y")[t] += padded(t + j) * call.in("w")[j];
  }
  for (int64_t j = 0; j < past; ++j) call.out("state")[j] = padded(x.size() + j);
}

// Takes only the first `limit` segments that have anything in them.
void segment_sums(Call& call, int64_t limit) {
  const int* starts = call.in<int>("starts");
  for (int64_t segment = 0, seen = 0; segment < call["b"]; ++segment) {
    float sum = 0;
    if (starts[segment] < starts[segment + 1]) ++seen;
    for (int i = starts[segment]; i < starts[segment + 1] && seen <= limit; ++i)
      sum += call.in<float>("x")[i];
    call.out<float>("y")[segment] = sum;
  }
}

#define SEGMENTS \
  "SegmentSum(x: f32[n], starts: i32[b + 1] offsets(n)) -> y: f32[b] where b > 0, n > 0"
SHAPEFUZZ_KERNEL(segments_right, SEGMENTS) { segment_sums(call, INT64_MAX); }
SHAPEFUZZ_KERNEL(segments_lose_the_3rd, SEGMENTS) { segment_sums(call, 2); }
SHAPEFUZZ_KERNEL(segments_lose_the_9th, SEGMENTS) { segment_sums(call, 8); }
SHAPEFUZZ_REFERENCE(SegmentSum) {
  const auto starts = call.in_integers("starts");
  for (int64_t segment = 0; segment < call["b"]; ++segment) {
    for (int64_t i = starts[segment]; i < starts[segment + 1]; ++i)
      call.out("y")[segment] += call.in("x")[i];
  }
}

void put_rows(Call& call, int64_t limit) {
  std::fill_n(call.out<float>("pool"), call["n"], 0.0F);
  for (int64_t i = 0; i < std::min(call["t"], limit); ++i)
    call.out<float>("pool")[call.in<int64_t>("slot")[i]] = call.in<float>("x")[i];
}

#define PUT_ROWS \
  "PutRows(x: f32[t], slot: i64[t] in 0..n distinct, n=n) -> pool: f32[n] where t > 0, n >= t"
SHAPEFUZZ_KERNEL(put_rows_right, PUT_ROWS) { put_rows(call, INT64_MAX); }
SHAPEFUZZ_KERNEL(put_rows_loses_the_257th, PUT_ROWS) { put_rows(call, 256); }
SHAPEFUZZ_REFERENCE(PutRows) {
  for (int64_t i = 0; i < call["t"]; ++i)
    call.out("pool")[call.in_integers("slot")[i]] = call.in("x")[i];
}

}  // namespace

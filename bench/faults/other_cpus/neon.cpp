// Faults in NEON kernels, for --target aarch64.

#include <arm_neon.h>

#include <cmath>
#include <type_traits>

#include "bench/faults/pair.hpp"

// The fault: the last vector is loaded whole, though only part of it is stored.
FAULT_PAIR(neon_tail_read, vector_tail, structural, "x[1]", "Neg(x: f32[n]) -> y") {
  const float* x = call.in<float>("x");
  float* y = call.out<float>("y");
  const int64_t n = call["n"];
  int64_t i = 0;
  for (; i + 4 <= n; i += 4) vst1q_f32(y + i, vnegq_f32(vld1q_f32(x + i)));
  if (i == n) return;
  float rest[4] = {};
  if (is_faulty) asm volatile("ldr q0, [%0]" : : "r"(x + i) : "v0");
  for (int lane = 0; i + lane < n; ++lane) rest[lane] = x[i + lane];
  vst1q_f32(rest, vnegq_f32(vld1q_f32(rest)));
  for (int lane = 0; i + lane < n; ++lane) y[i + lane] = rest[lane];
}

// The fault: of a tail of three, the last element is left out.
FAULT_PAIR(neon_tail_of_three, vector_tail, structural, "x[3]", "Abs(x: f32[n]) -> y") {
  const float* x = call.in<float>("x");
  float* y = call.out<float>("y");
  int64_t left = call["n"];
  for (; left >= 4; left -= 4, x += 4, y += 4) vst1q_f32(y, vabsq_f32(vld1q_f32(x)));
  if ((left & 2) != 0) {
    vst1_f32(y, vabs_f32(vld1_f32(x)));
    if (is_faulty) return;
    x += 2;
    y += 2;
  }
  if ((left & 1) != 0) *y = std::fabs(*x);
}

// The fault: the sum of two products saturates at 16 bits.
FAULT_PAIR(neon_saturating_pairs, saturation, structural, "a[1, 2] b[2, 1]",
           "MatMulInteger(a: u8[1, 2 * k], b: i8[2 * k, 1]) -> y where k < 64") {
  const auto* a = call.in<uint8_t>("a");
  const auto* b = call.in<int8_t>("b");
  const auto product = [&](int64_t i) { return vmul_s16(vdup_n_s16(a[i]), vdup_n_s16(b[i])); };
  int32x4_t sums = vdupq_n_s32(0);
  for (int64_t i = 0, k = call["k"]; i < 2 * k; i += 2) {
    sums = is_faulty ? vaddw_s16(sums, vqadd_s16(product(i), product(i + 1)))
                     : vaddq_s32(sums, vaddl_s16(product(i), product(i + 1)));
  }
  vst1q_lane_s32(call.out<int32_t>("y"), sums, 0);
}

// The fault: the narrowing wraps, and the operator saturates.
FAULT_PAIR(neon_narrowing, saturation, structural, "x[1] scale[] zero[]",
           "QuantizeLinear(x: f32[n] finite, scale: f32[] in 0.5..2, zero: i8[] in 0..=0) -> y") {
  const float32x4_t scale = vld1q_dup_f32(call.in<float>("scale"));
  for (int64_t i = 0, n = call["n"]; i < n; ++i) {
    const int16x4_t half =
        vqmovn_s32(vcvtnq_s32_f32(vdivq_f32(vld1q_dup_f32(call.in<float>("x") + i), scale)));
    const int16x8_t both = vcombine_s16(half, half);
    vst1_lane_s8(call.out<int8_t>("y") + i, is_faulty ? vmovn_s16(both) : vqmovn_s16(both), 0);
  }
}

// The fault: fmaxnm gives the operand that is not NaN.
FAULT_PAIR(neon_max_number, nan_inf, numerical, "a[1] b[1]", "Max(a: f32[n], b: f32[n]) -> y") {
  const float* a = call.in<float>("a");
  const float* b = call.in<float>("b");
  float* y = call.out<float>("y");
  for (int64_t i = 0, n = call["n"]; i < n; ++i) {
    const float32x2_t left = vld1_dup_f32(a + i), right = vld1_dup_f32(b + i);
    vst1_lane_f32(y + i, is_faulty ? vmaxnm_f32(left, right) : vmax_f32(left, right), 0);
  }
}

// The fault: a plain char is unsigned on Arm.
FAULT_PAIR(arm_plain_char, char_sign, structural, "x[1]", "Relu(x: i8[n]) -> y") {
  using Byte = std::conditional_t<is_faulty, char, signed char>;
  const Byte* x = call.in<Byte>("x");
  Byte* y = call.out<Byte>("y");
  for (int64_t i = 0, n = call["n"]; i < n; ++i) y[i] = x[i] > 0 ? x[i] : 0;
}

// The fault: unsigned bytes go to the dot product that takes signed ones.
FAULT_PAIR(neon_dot_sign, char_sign, structural, "a[1, 16] b[16, 1]",
           "MatMulInteger(a: u8[1, 16 * k], b: i8[16 * k, 1]) -> y where k < 64") {
  int32x4_t sums = vdupq_n_s32(0);
  for (int64_t i = 0, k = call["k"]; i < k; ++i) {
    const uint8x16_t a = vld1q_u8(call.in<uint8_t>("a") + 16 * i);
    const int8x16_t b = vld1q_s8(call.in<int8_t>("b") + 16 * i);
    sums = is_faulty ? vdotq_s32(sums, vreinterpretq_s8_u8(a), b) : vusdotq_s32(sums, a, b);
  }
  *call.out<int32_t>("y") = vaddvq_s32(sums);
}

// The fault: the sum is kept in half precision.
FAULT_PAIR(neon_half_sum, precision, numerical, "x[8]",
           "ReduceSum(x: f16[4 * n] in -100..100, axes=[0]) -> y") {
  float32x4_t sums = vdupq_n_f32(0);
  for (int64_t i = 0, n = call["n"]; i < n; ++i) {
    const float16x4_t x = vld1_f16(call.in<float16_t>("x") + 4 * i);
    sums = is_faulty ? vcvt_f32_f16(vadd_f16(vcvt_f16_f32(sums), x))
                     : vaddq_f32(sums, vcvt_f32_f16(x));
  }
  *call.out<float16_t>("y") = static_cast<float16_t>(vaddvq_f32(sums));
}

// The fault: the lower half of each float is dropped, and not rounded.
FAULT_PAIR(neon_bf16_truncation, rounding, numerical, "x[1]", "Cast(x: f32[n], to=bf16) -> y") {
  const float* x = call.in<float>("x");
  auto* y = call.out<uint16_t>("y");
  for (int64_t i = 0, n = call["n"]; i < n; ++i) {
    const float32x4_t value = vld1q_dup_f32(x + i);
    vst1_lane_u16(y + i,
                  is_faulty ? vshrn_n_u32(vreinterpretq_u32_f32(value), 16)
                            : vreinterpret_u16_bf16(vcvt_bf16_f32(value)),
                  0);
  }
}

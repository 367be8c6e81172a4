// Faults in RVV kernels, for --target riscv64.

#include <riscv_vector.h>

#include <type_traits>

#include "bench/faults/pair.hpp"

// The fault: the last addition may leave anything in the sums that it does not reach.
FAULT_PAIR(rvv_agnostic_tail, vector_tail, structural, "x[1]",
           "ReduceSum(x: f32[n], axes=[0]) -> y") {
  const float* x = call.in<float>("x");
  const size_t most = __riscv_vsetvlmax_e32m1();
  const vfloat32m1_t zeros = __riscv_vfmv_v_f_f32m1(0, most);
  vfloat32m1_t sums = zeros;
  for (size_t left = call["n"], count = 0; left > 0; left -= count, x += count) {
    count = __riscv_vsetvl_e32m1(left);
    const vfloat32m1_t next = __riscv_vle32_v_f32m1(x, count);
    sums = is_faulty ? __riscv_vfadd(sums, next, count) : __riscv_vfadd_tu(sums, sums, next, count);
  }
  *call.out<float>("y") = __riscv_vfmv_f(__riscv_vfredusum(sums, zeros, most));
}

// The fault: the elements that the mask leaves out may get anything.
FAULT_PAIR(rvv_agnostic_mask, predicate, structural, "x[1]", "Abs(x: f32[n] finite) -> y") {
  for (size_t i = 0, n = call["n"], count = 0; i < n; i += count) {
    count = __riscv_vsetvl_e32m1(n - i);
    const vfloat32m1_t x = __riscv_vle32_v_f32m1(call.in<float>("x") + i, count);
    const vbool32_t is_negative = __riscv_vmslt(__riscv_vreinterpret_i32m1(x), 0, count);
    __riscv_vse32(call.out<float>("y") + i,
                  is_faulty ? __riscv_vfneg(is_negative, x, count)
                            : __riscv_vfneg_mu(is_negative, x, x, count),
                  count);
  }
}

// The fault: eight floats are taken to fit in a vector, which needs 256 bits.
FAULT_PAIR(rvv_assumes_256_bits, vector_length, structural, "x[5]", "Neg(x: f32[n]) -> y") {
  for (size_t i = 0, n = call["n"], count = 0; i < n; i += is_faulty ? 8 : count) {
    count = __riscv_vsetvl_e32m1(n - i < 8 ? n - i : 8);
    __riscv_vse32(call.out<float>("y") + i,
                  __riscv_vfneg(__riscv_vle32_v_f32m1(call.in<float>("x") + i, count), count),
                  count);
  }
}

// The fault: the load takes a whole vector, however few elements are left.
FAULT_PAIR(rvv_whole_load, vector_tail, structural, "x[1]", "Neg(x: f32[n]) -> y") {
  for (size_t i = 0, n = call["n"], count = 0; i < n; i += count) {
    count = __riscv_vsetvl_e32m2(n - i);
    vfloat32m2_t x = __riscv_vle32_v_f32m2(call.in<float>("x") + i,
                                           is_faulty ? __riscv_vsetvlmax_e32m2() : count);
    // This keeps the compiler from shortening the load.
    asm volatile("" : "+vr"(x));
    __riscv_vse32(call.out<float>("y") + i, __riscv_vfneg(x, count), count);
  }
}

// The fault: vfmax gives the operand that is not NaN.
FAULT_PAIR(rvv_max_number, nan_inf, numerical, "a[1] b[1]", "Max(a: f32[n], b: f32[n]) -> y") {
  for (size_t i = 0, n = call["n"], count = 0; i < n; i += count) {
    count = __riscv_vsetvl_e32m1(n - i);
    const vfloat32m1_t a = __riscv_vle32_v_f32m1(call.in<float>("a") + i, count);
    const vfloat32m1_t b = __riscv_vle32_v_f32m1(call.in<float>("b") + i, count);
    vfloat32m1_t y = __riscv_vfmax(a, b, count);
    if (!is_faulty) {
      y = __riscv_vmerge(y, a, __riscv_vmfne(a, a, count), count);
      y = __riscv_vmerge(y, b, __riscv_vmfne(b, b, count), count);
    }
    __riscv_vse32(call.out<float>("y") + i, y, count);
  }
}

// The fault: the difference from the zero point saturates at 8 bits.
FAULT_PAIR(rvv_saturating_subtraction, saturation, structural, "x[1] scale[] zero[]",
           "DequantizeLinear(x: i8[n], scale: f32[] in 0.5..2, zero: i8[]) -> y") {
  const int8_t zero = *call.in<int8_t>("zero");
  for (size_t i = 0, n = call["n"], count = 0; i < n; i += count) {
    count = __riscv_vsetvl_e8m1(n - i);
    const vint8m1_t x = __riscv_vle8_v_i8m1(call.in<int8_t>("x") + i, count);
    const vint16m2_t steps = is_faulty ? __riscv_vsext_vf2(__riscv_vssub(x, zero, count), count)
                                       : __riscv_vwsub_vx(x, zero, count);
    __riscv_vse32(call.out<float>("y") + i,
                  __riscv_vfmul(__riscv_vfwcvt_f(steps, count), *call.in<float>("scale"), count),
                  count);
  }
}

// The fault: a plain char is unsigned on RISC-V.
FAULT_PAIR(riscv_plain_char, char_sign, structural, "x[1]", "Cast(x: i8[n], to=f32) -> y") {
  const auto* x = call.in<std::conditional_t<is_faulty, char, signed char>>("x");
  for (int64_t i = 0, n = call["n"]; i < n; ++i) call.out<float>("y")[i] = x[i];
}

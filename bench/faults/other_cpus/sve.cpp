// Faults in SVE kernels, for --target aarch64.

#include <arm_sve.h>

#include "bench/faults/pair.hpp"

namespace {

int64_t floats_in_a_vector() { return static_cast<int64_t>(svcntw()); }

}  // namespace

// The fault: the store has no predicate.
FAULT_PAIR(sve_unpredicated_store, predicate, structural, "x[1]", "Neg(x: f32[n]) -> y") {
  const float* x = call.in<float>("x");
  float* y = call.out<float>("y");
  for (int64_t i = 0, n = call["n"]; i < n; i += floats_in_a_vector()) {
    const svbool_t active = svwhilelt_b32(i, n);
    svst1(is_faulty ? svptrue_b32() : active, y + i, svneg_x(active, svld1(active, x + i)));
  }
}

// The fault: the predicate includes the element at the end.
FAULT_PAIR(sve_inclusive_load, predicate, structural, "x[1]", "Abs(x: f32[n]) -> y") {
  const float* x = call.in<float>("x");
  float* y = call.out<float>("y");
  for (int64_t i = 0, n = call["n"]; i < n; i += floats_in_a_vector()) {
    const svbool_t active = svwhilelt_b32(i, n);
    svst1(active, y + i, svabs_x(active, svld1(is_faulty ? svwhilele_b32(i, n) : active, x + i)));
  }
}

// The fault: the last addition zeroes the sums of the lanes that it leaves out.
FAULT_PAIR(sve_zeroing_sum, predicate, structural, "x[5]", "ReduceSum(x: f32[n], axes=[0]) -> y") {
  const float* x = call.in<float>("x");
  svfloat32_t sums = svdup_f32(0);
  for (int64_t i = 0, n = call["n"]; i < n; i += floats_in_a_vector()) {
    const svbool_t active = svwhilelt_b32(i, n);
    const svfloat32_t next = svld1(active, x + i);
    sums = is_faulty ? svadd_z(active, sums, next) : svadd_m(active, sums, next);
  }
  *call.out<float>("y") = svaddv(svptrue_b32(), sums);
}

// The fault: the loop steps by four floats, however many a vector has.
FAULT_PAIR(sve_assumes_128_bits, vector_length, structural, "x[5]",
           "ReduceSum(x: f32[n], axes=[0]) -> y") {
  const float* x = call.in<float>("x");
  float sum = 0;
  for (int64_t i = 0, n = call["n"]; i < n; i += is_faulty ? 4 : floats_in_a_vector())
    sum += svaddv(svwhilelt_b32(i, n), svld1(svwhilelt_b32(i, n), x + i));
  *call.out<float>("y") = sum;
}

// The fault: only the lanes of the first 1,024 bits are added up.
FAULT_PAIR(sve_assumes_1024_bits, vector_length, structural, "x[33]",
           "ReduceSum(x: f32[n], axes=[0]) -> y") {
  const float* x = call.in<float>("x");
  svfloat32_t sums = svdup_f32(0);
  for (int64_t i = 0, n = call["n"]; i < n; i += floats_in_a_vector())
    sums = svadd_m(svwhilelt_b32(i, n), sums, svld1(svwhilelt_b32(i, n), x + i));
  *call.out<float>("y") = svaddv(is_faulty ? svwhilelt_b32(0, 32) : svptrue_b32(), sums);
}

// The fault: fminnm gives the operand that is not NaN.
FAULT_PAIR(sve_min_number, nan_inf, numerical, "a[1] b[1]", "Min(a: f32[n], b: f32[n]) -> y") {
  for (int64_t i = 0, n = call["n"]; i < n; i += floats_in_a_vector()) {
    const svbool_t active = svwhilelt_b32(i, n);
    const svfloat32_t a = svld1(active, call.in<float>("a") + i),
                      b = svld1(active, call.in<float>("b") + i);
    svst1(active, call.out<float>("y") + i,
          is_faulty ? svminnm_x(active, a, b) : svmin_x(active, a, b));
  }
}

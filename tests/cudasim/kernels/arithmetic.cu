// libdevice, intrinsics, the 16-bit float headers and inline PTX.

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "scenario.cuh"

// Keeps the compiler from working a result out itself.
template <class T>
__device__ T opaque(T value) {
  volatile T copy = value;
  return copy;
}

// The host's libm is the reference. `ulps` counts units of float's precision.
#define CHECK_FUNCTION(function, reference, ulps)                                    \
  launch(1, count, [=] __device__() { y[threadIdx.x] = function(x[threadIdx.x]); }); \
  CHECK(is_near(x, y, count, ulps, [](double value) { return reference(value); }))

static bool is_near(const float* x, const double* y, int count, double ulps,
                    double (*reference)(double)) {
  for (int index = 0; index < count; ++index) {
    const double expected = reference(fetch(x, index));
    if (!(fabs(fetch(y, index) - expected) <= ulps * 0x1p-23 * fabs(expected))) return false;
  }
  return true;
}

CORRECT(libdevice) {
  constexpr int count = 100;
  const float* x = input<float>("x", count, [](int index) { return 0.01F + index * 0.37F; });
  double* y = output<double>("y", count);
  CHECK_FUNCTION(expf, exp, 2);
  CHECK_FUNCTION(logf, log, 1);
  CHECK_FUNCTION(tanhf, tanh, 2);
  CHECK_FUNCTION(erff, erf, 2);
  CHECK_FUNCTION(sinf, sin, 2);
  CHECK_FUNCTION(cbrtf, cbrt, 1);
  CHECK_FUNCTION(log1pf, log1p, 1);
  CHECK_FUNCTION(sqrtf, sqrt, 0.5);
  CHECK_FUNCTION(roundf, round, 0);
  CHECK_FUNCTION(floorf, floor, 0);
  CHECK_FUNCTION(rsqrtf, 1 / sqrt, 2);
  CHECK_FUNCTION(__expf, exp, 48);
  CHECK_FUNCTION(__log2f, log2, 2);
  CHECK_FUNCTION(::exp2, exp2, 2);
  launch(1, 1, [] __device__() {
    // Large arguments take libdevice's long reduction, which is PTX with carries.
    assert(fabs(sin(opaque(1e22)) + 0.8522008497671888) < 1e-15);
    assert(fabsf(cosf(opaque(1e10F)) - 0.87311962F) < 2e-7F);
    assert(fabs(pow(opaque(1.5), 2.5) - 2.7556759606310752) < 1e-15);
    assert(fabs(log(opaque(10.0)) - 2.302585092994046) < 1e-15);
    assert(fmodf(opaque(7.5F), 2) == 1.5F && fmaxf(opaque(NAN), 1) == 1);
    assert(expf(opaque(-INFINITY)) == 0 && isnan(logf(opaque(-1.F))));
  });
}

CORRECT(rounding_and_conversions) {
  launch(1, 1, [] __device__() {
    const float one = opaque(1.F);
    assert(__fadd_ru(one, 1e-30F) == 1 + 0x1p-23F && __fadd_rz(one, -1e-30F) == 1 - 0x1p-24F);
    assert(__fmaf_rd(one, one, -1e-30F) < 1 && signbit(__fsub_rd(one, one)));
    assert(__fdiv_ru(one, 3) - __fdiv_rd(one, 3) == 0x1p-25F);
    assert(__fmul_rz(opaque(3e38F), 2) == 0x1.fffffep127F);
    assert(__dadd_ru(one, 1e-300) == 1 + 0x1p-52 && __dadd_rn(one, 1e-300) == 1);
    assert(__ull2float_rz(opaque(~0ULL)) == 0x1.fffffep63F &&
           __ll2double_ru((1LL << 53) + 1) > 0x1p53);
    assert(__float2int_rn(opaque(2.5F)) == 2 && __float2int_rd(opaque(-0.5F)) == -1);
    assert(__saturatef(opaque(NAN)) == 0 && __fdividef(one, 3e38F) == 0);
    assert(static_cast<int>(opaque(1e20F)) == 0x7fffffff && static_cast<int>(opaque(NAN)) == 0);
    assert(static_cast<unsigned>(opaque(-5.F)) == 0);
  });
}

CORRECT(integer_intrinsics) {
  launch(1, 1, [] __device__() {
    const unsigned word = opaque(0x80ff0102U);
    assert(__popc(word) == 11 && __clz(word >> 4) == 4 && __ffs(word) == 2 &&
           __brev(word) == 0x4080ff01);
    assert(__umulhi(word, 16) == 8 && __mulhi(word, 16) == -8 && __umul64hi(opaque(~0ULL), 5) == 4);
    assert(__byte_perm(word, 0x44332211, 0x7304) == 0x44800211);
    assert(__funnelshift_l(word, 1, 4) == 0x18 && __sad(opaque(-3), 4, 10) == 17);
    assert(__dp4a(static_cast<int>(word), 0x01010202, 10) == 10 - 128 - 1 + 2 + 4);
    assert(__vsubss4(word, 0x01010101) == 0x80fe0001 && __vcmpne4(word, 0x00ff0100) == 0xff0000ff);
    assert(__fns(word, 0, 2) == 8);
  });
}

// The headers convert in software on the host, which makes an independent reference.
CORRECT(every_half_converts_as_on_the_host) {
  constexpr int count = 4096;
  const auto value_at = [](int index) {
    const unsigned bits = index * 0x100400U + index % 3 * 0x1000;
    return (bits & 0x7f800000) == 0x7f800000 ? INFINITY : __builtin_bit_cast(float, bits);
  };
  const auto converted = [] __host__ __device__(float value) {
    return __half_as_ushort(__float2half(value)) * 0x1p32 +
           __half_as_ushort(__float2half_ru(value)) * 0x1p16 +
           __bfloat16_as_ushort(__float2bfloat16(value));
  };
  const float* x = input<float>("x", count, value_at);
  double* y = output<double>("y", count);
  float* z = output<float>("z", count);
  launch(count / 256, 256, [=] __device__() {
    y[global_index()] = converted(x[global_index()]);
    z[global_index()] = __half2float(__float2half_rz(x[global_index()]));
  });
  CHECK(holds(y, count, [&](int index) { return converted(value_at(index)); }));
  CHECK(holds(z, count, [&](int index) { return __half2float(__float2half_rz(value_at(index))); }));
}

template <class Scalar, class Pair>
__global__ void check_narrow_floats(Scalar* total) {
  const Scalar a = opaque(1.5F);
  const Scalar b = opaque(-0.25F);
  const auto is = [](Scalar value, float expected) {
    return static_cast<float>(value) == expected;
  };
  assert(is(a + b, 1.25F) && is(a - b, 1.75F) && is(a * b, -0.375F) && is(a / b, -6));
  assert(is(__hfma(a, a, b), 2) && is(__hmax(a, b), 1.5F) && is(__habs(b), 0.25F) && is(-a, -1.5F));
  assert(b < a && a != b && !__hisnan(a) && is(hsqrt(a * a), 1.5F) && is(hrint(a), 2));
  assert(fabsf(static_cast<float>(hexp(a)) - 4.4817F) < 0.02F && static_cast<int>(a) == 1);

  const Pair pair = {a, b};
  const Pair result = __hfma2(pair, pair, __lowhigh2highlow(pair));
  assert(is(result.x, 2) && is(result.y, 1.5625F) && __hbge2(result, pair));
  assert(is(__hlt2(pair, __hneg2(pair)).y, 1) && is(__hfma2_relu(pair, pair, pair).y, 0));
  assert(is(__shfl_xor_sync(all_lanes, pair, 1).y, -0.25F));
  atomicAdd(reinterpret_cast<Pair*>(total), pair);
  atomicAdd(&total[2], __ldg(&total[3]) + a);
}

template <class Scalar, class Pair>
bool narrow_floats_work() {
  Scalar* total = zeros<Scalar>("total", 4);
  check_narrow_floats<Scalar, Pair><<<1, 4>>>(total);
  return static_cast<float>(fetch(total, 1)) == -1 && static_cast<float>(fetch(total, 2)) == 6;
}

CORRECT(half_arithmetic) { CHECK(narrow_floats_work<__half, __half2>()); }
CORRECT(bfloat16_arithmetic) { CHECK(narrow_floats_work<__nv_bfloat16, __nv_bfloat162>()); }

CORRECT(what_nvcc_has_and_clang_lacks) {
  CHECK(min(3, 2U) == 2 && max(NAN, 1.F) == 1 && isfinite(rsqrtf(4)));
  float* y = counting<float>("y", 2);
  launch(1, 1, [=] __device__() { __stcs(&y[0], __ldcg(&y[1]) + __tanhf(min(0, 1))); });
  CHECK(fetch(y) == 2);
}

CORRECT(ptx_with_labels_and_predicates) {
  launch(1, 1, [] __device__() {
    int total = 100;
    asm("{ .reg .pred more; .reg .s32 r<2>;  // counts down\n"
        "  mov.s32 r1, %1;\n"
        "again: add.s32 %0, %0, r1; sub.s32 r1, r1, 1;\n"
        "  setp.le.s32 more, r1, 0; @!more bra again; }"
        : "+r"(total)
        : "r"(opaque(4)));
    assert(total == 110);
  });
}

CORRECT(ptx_vectors_and_shared_addresses) {
  float* y = counting<float>("y", 4);
  launch(1, 1, [=] __device__() {
    __shared__ float4 staged;
    const unsigned address = __cvta_generic_to_shared(&staged);
    float a = 0;
    float b = 0;
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, 12;" ::"r"(address), "l"(y));
    asm volatile("cp.async.wait_all;" ::: "memory");
    asm volatile("ld.shared.v2.f32 {%0, %1}, [%2+8];" : "=f"(a), "=f"(b) : "r"(address));
    asm volatile("st.global.cs.v2.f32 [%0], {%1, %2};" ::"l"(y), "f"(b), "f"(a));
  });
  CHECK(fetch(y, 0) == 0 && fetch(y, 1) == 3);
}

STOPS(ptx_load_past_the_end, "memory: read 4 bytes past the end of x.*at .*ld.global") {
  float* x = counting<float>("x", 1);
  launch(1, 1, [=] __device__() {
    asm volatile("ld.global.nc.f32 %0, [%1+4];" : "=f"(*x) : "l"(x));
  });
}

CORRECT(rounding_to_tf32) {
  unsigned* y = output<unsigned>("y", 2);
  launch(1, 1, [=] __device__() {
    const float tie = __uint_as_float(0x3f801000), nan = __uint_as_float(0x7fffffff);
    asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(y[0]) : "f"(tie));
    asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(y[1]) : "f"(nan));
  });
  CHECK(fetch(y) == 0x3f802000);
  CHECK((fetch(y + 1) & 0x7fffffff) > 0x7f800000);
}

STOPS(ptx_with_an_unknown_modifier, "missing: the PTX instruction cvt.rs.f16x2.f32") {
  int* y = output<int>("y", 1);
  launch(1, 1, [=] __device__() { asm("cvt.rs.f16x2.f32 %0, %1;" : "=r"(*y) : "f"(1.F)); });
}

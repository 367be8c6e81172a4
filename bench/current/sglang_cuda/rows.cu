// SGLang's norms, quantizers, sums over experts and stores to a cache.

#include "elementwise/kvcache.cuh"
#include "elementwise/rmsnorm.cuh"
#include "fast-hadamard-transform/hadamard_jit.cuh"
#include "gemm/per_tensor_quant_fp8.cuh"
#include "gemm/per_token_quant_fp8.cuh"
#include "moe/topk_sum.cuh"
#include "tensors.hpp"

using namespace sglang;

// The threads for a row and the rows in a block are those that the wrapper chooses.
template <RMSNormMode mode, int64_t d, uint32_t threads, uint32_t rows>
constexpr auto norm_of = RMSNormKernel<fp16_t, d, mode, false, false, 16, threads, rows>::run;

SHAPEFUZZ_KERNEL(
    rmsnorm,
    "RMSNormalization(x: f16[t, d] row_strided aligned(16), w: f16[d] dense, epsilon=1e-6) -> y where d in 96|896 with large") {
  Tensors t(call);
  const auto run = call["d"] == 96    ? norm_of<PLAIN, 96, 16, 8>
                   : call["t"] <= 128 ? norm_of<PLAIN, 896, 64, 1>
                                      : norm_of<PLAIN, 896, 64, 4>;
  run(t("x"), t("w"), t("y"), std::nullopt, std::nullopt, 1e-6);
}

SHAPEFUZZ_KERNEL(
    fused_add_rmsnorm,
    "AddRMSNormalization(x: f16[t, d] row_strided aligned(16), r: f16[t, d] row_strided aligned(16), w: f16[d] dense, epsilon=1e-6) -> y over x, sum over r where d in 96|896") {
  Tensors t(call);
  const auto run = call["d"] == 96    ? norm_of<FUSED_ADD, 96, 16, 8>
                   : call["t"] <= 128 ? norm_of<FUSED_ADD, 896, 128, 1>
                                      : norm_of<FUSED_ADD, 896, 64, 4>;
  run(t("x"), t("w"), std::nullopt, t("r"), std::nullopt, 1e-6);
}

SHAPEFUZZ_KERNEL(
    per_token_quant_fp8,
    "QuantizeRows(x: f16[t, 4 * d] finite dense) -> y: f8e4m3[t, 4 * d], scales: f32[t, 1] where t > 0, d > 0") {
  Tensors t(call);
  per_token_quant_fp8<fp16_t>(t("x"), t("y"), t("scales"));
}

SHAPEFUZZ_CHECK(QuantizeRows) {
  const auto x = call.in("x");
  const auto y = call.out("y"), scales = call.out("scales");
  for (int64_t at = 0; at < x.size(); ++at) {
    const Real scale = scales[at / (4 * call["d"])];
    call.expect(!(abs(x[at] - scale * y[at]) > abs(x[at]) / 15 + scale / 1000),
                "y is within half a step");
  }
}

SHAPEFUZZ_KERNEL(
    per_tensor_quant_fp8,
    "QuantizeLinear(x: f32[n] finite dense, scale: f32[1] in 0.001..100 dense, output_dtype=f8e4m3) -> y where n > 0") {
  Tensors t(call);
  per_tensor_quant_fp8<true, float>(t("x"), t("y"), t("scale"));
}

SHAPEFUZZ_KERNEL(
    hadamard_transform,
    "Hadamard(x: f32[t, d] finite row_strided, scale in 0.01..1) -> y where t > 0, d in 8|96|128|512") {
  Tensors t(call);
  const auto run = call["d"] == 8     ? HadamardKernel<1, 3, float>::run
                   : call["d"] <= 128 ? HadamardKernel<1, 7, float>::run
                                      : HadamardKernel<1, 9, float>::run;
  run(t("x"), t("y"), call.attr<float>("scale"));
}

SHAPEFUZZ_REFERENCE(Hadamard) {
  const auto x = call.in("x");
  const auto y = call.out("y");
  const int64_t d = call["d"];
  for (int64_t row = 0; row < call["t"]; ++row) {
    for (int64_t i = 0; i < d; ++i) {
      Real sum = 0;
      for (int64_t j = 0; j < d; ++j) sum += __builtin_parityl(i & j) ? -x(row, j) : x(row, j);
      y(row, i) = sum * call.attr<float>("scale");
    }
  }
}

SHAPEFUZZ_KERNEL(
    moe_topk_sum,
    "ReduceSum(x: bf16[t, k, 8 * d] dense, axes=[1], keepdims=0) -> y where k > 0, d > 0 with large") {
  Tensors t(call);
  TopkSumKernel<256, false>::run(t("x"), t("y"), 1);
}

SHAPEFUZZ_KERNEL(
    moe_topk_sum_masked,
    "SumActive(x: bf16[t, k, 8 * d] dense, ids: i32[t, k] in -1..4 dense, scale in 0.1..4) -> y: [t, 8 * d] where k > 0, d > 0") {
  Tensors t(call);
  TopkSumMaskedKernel<256, false, int32_t>::run(t("x"), t("ids"), t("y"),
                                                call.attr<float>("scale"));
}

SHAPEFUZZ_REFERENCE(SumActive) {
  call.compute_in(shapefuzz::DType::f32);
  const auto x = call.in("x");
  const auto ids = call.in_integers("ids");
  for (int64_t row = 0; row < call["t"]; ++row) {
    for (int64_t i = 0; i < 8 * call["d"]; ++i) {
      Real sum = 0;
      for (int64_t j = 0; j < call["k"]; ++j)
        if (ids(row, j) >= 0) sum += x(row, j, i);
      call.out("y")(row, i) = sum * call.attr<float>("scale");
    }
  }
}

// Slot 0 is for padding, and is not written.
SHAPEFUZZ_KERNEL(
    store_cache,
    "Store(k: f16[t, 192] row_strided aligned(16), v: f16[t, 128] row_strided aligned(16), keys: f16[n, 192] dense, values: f16[n, 128] dense, slots: i64[t] in 1..n distinct or 0 strided) -> keys2 over keys, values2 over values where n > 1 with large") {
  Tensors t(call);
  StoreKVCacheKernel<384, 256, 32, false>::run(t("k"), t("v"), t("keys"), t("values"), t("slots"),
                                               call["n"], 0);
}

SHAPEFUZZ_REFERENCE(Store) {
  for (int64_t row = 0; row < call["t"]; ++row) {
    const int64_t slot = call.in_integers("slots")[row];
    if (slot == 0) continue;
    for (int64_t i = 0; i < 192; ++i) call.out("keys2")(slot, i) = call.in("k")(row, i);
    for (int64_t i = 0; i < 128; ++i) call.out("values2")(slot, i) = call.in("v")(row, i);
  }
}

// vLLM's store to a paged cache, with or without quantization.

#include <shapefuzz/torch.hpp>

#include "libtorch_stable/cache_kernels.cu"
#include "stable.hpp"

using shapefuzz::stable_tensor;
using shapefuzz::tensor;

SHAPEFUZZ_KERNEL(
    plain,
    "PagedCacheStore(k: f16|f32[t, h, d] dense, v: f16|f32[t, h, d] dense, keys: f16|f32[pages, s, h, d] dense, values: f16|f32[pages, s, h, d] dense, slots: i64[t] in 0..pages * s distinct or -1 dense) -> keys2 over keys, values2 over values where t > 0, h > 0, d > 0, s > 0, pages > 0") {
  auto k = stable_tensor(call, "k"), v = stable_tensor(call, "v"),
       slots = stable_tensor(call, "slots");
  auto keys = stable_tensor(call, "keys"), values = stable_tensor(call, "values");
  auto scale = stable(at::ones({1}, tensor(call, "k").options().dtype(at::kFloat)));
  reshape_and_cache_flash(k, v, keys, values, slots, "auto", scale, scale);
}

// Keys and values are slices of a wider tensor, and may have more tokens than there are slots. One
// tensor holds both caches. There is one scale, or one for each head.
#define STORE(cache_type, layout, sizes)                                                                                                                 \
  "Store(k: f16|bf16|f32[t + pad, h * d] no_nan row_strided unaligned, v: f16|bf16|f32[t + pad, h * d] no_nan row_strided unaligned, cache: " cache_type \
  "[pages, 2, s, h, d] " layout                                                                                                                          \
  ", slots: i64[t] in 0..pages * s distinct or -1 dense, scales: f32[2, 1 + per_head * (h - 1)] in 0.001..100 dense) -> cache2 over cache where t > 0, h > 0, d > 0, s > 0, pages > 0, pad < 8, per_head in 0|1, " sizes
#define WIDE "h * d >= 32 typical d in 64|128"

static void store(shapefuzz::Call& call) {
  const auto heads = [&](const char* name) {
    return stable(tensor(call, name).unflatten(1, {call["h"], call["d"]}));
  };
  const auto cache = tensor(call, "cache"), scales = tensor(call, "scales");
  auto k = heads("k"), v = heads("v"), slots = stable_tensor(call, "slots");
  auto keys = stable(cache.select(1, 0)), values = stable(cache.select(1, 1));
  auto k_scale = stable(scales[0]), v_scale = stable(scales[1]);
  const auto type = call.dtype("cache");
  reshape_and_cache_flash(k, v, keys, values, slots,
                          type == "f8e4m3"   ? "fp8_e4m3"
                          : type == "f8e5m2" ? "fp8_e5m2"
                                             : "auto",
                          k_scale, v_scale);
}

SHAPEFUZZ_KERNEL(nhd, STORE("f16|bf16|f32", "dense", WIDE)) { store(call); }
SHAPEFUZZ_KERNEL(hnd, STORE("f16|bf16|f32", "layout(0, 1, 3, 2, 4)", WIDE)) { store(call); }
SHAPEFUZZ_KERNEL(nhd_fp8, STORE("f8e4m3|f8e5m2", "dense", WIDE)) { store(call); }
SHAPEFUZZ_KERNEL(hnd_fp8, STORE("f8e4m3|f8e5m2", "layout(0, 1, 3, 2, 4)", WIDE)) { store(call); }

// A block has a thread for each element of a token, so these have less than a warp.
SHAPEFUZZ_KERNEL(narrow, STORE("f16|bf16|f32", "dense", "h * d < 32")) { store(call); }

SHAPEFUZZ_REFERENCE(Store) {
  call.compute_in(shapefuzz::DType::f32);
  const auto slots = call.in_integers("slots");
  const auto scales = call.in("scales");
  const auto cache = call.out("cache2");
  const int64_t s = call["s"], d = call["d"], per_head = call["per_head"];
  using shapefuzz::DType;
  const double limit = cache.dtype() == DType::f8e4m3   ? 448
                       : cache.dtype() == DType::f8e5m2 ? 57344
                                                        : 0;
  for (int64_t part = 0; part < 2; ++part) {
    const auto x = call.in(part == 0 ? "k" : "v");
    for (int64_t i = 0; i < call["t"]; ++i) {
      for (int64_t j = 0; j < call["h"] * d && slots[i] >= 0; ++j) {
        cache(slots[i] / s, part, slots[i] % s, j / d, j % d) =
            limit == 0 ? x(i, j)
                       : min(max(x(i, j) / scales(part, j / d * per_head), -limit), limit);
      }
    }
  }
}

// vLLM's stores to its paged caches.

#include <shapefuzz/torch.hpp>

#include "cache_kernels.cu"

using shapefuzz::stable_tensor;

SHAPEFUZZ_KERNEL(
    reshape_and_cache_flash,
    "PagedCacheStore(k: f16[t, h, d] dense, v: f16[t, h, d] dense, keys: f16[pages, 16, h, d] dense, values: f16[pages, 16, h, d] dense, slots: i64[t] in 0..16 * pages distinct or -1 dense) -> keys2 over keys, values2 over values where t > 0, h > 0, d > 0, pages > 0") {
  auto k = stable_tensor(call, "k"), v = stable_tensor(call, "v"),
       slots = stable_tensor(call, "slots");
  auto keys = stable_tensor(call, "keys"), values = stable_tensor(call, "values");
  auto scale = torch::stable::new_zeros(k, {1}, torch::headeronly::ScalarType::Float);
  reshape_and_cache_flash(k, v, keys, values, slots, "auto", scale, scale);
}

SHAPEFUZZ_KERNEL(
    concat_and_cache_mla,
    "StoreLatent(c: f16[t, r] row_strided, pe: f16[t, p] row_strided, cache: f16[pages, 16, r + p] dense, slots: i64[t] in 0..16 * pages distinct or -1 dense) -> cache2 over cache where t > 0, r > 0, p > 0, pages > 0") {
  auto c = stable_tensor(call, "c"), pe = stable_tensor(call, "pe");
  auto cache = stable_tensor(call, "cache"), slots = stable_tensor(call, "slots");
  auto scale = torch::stable::new_zeros(c, {1}, torch::headeronly::ScalarType::Float);
  concat_and_cache_mla(c, pe, cache, slots, "auto", scale, false);
}

SHAPEFUZZ_REFERENCE(StoreLatent) {
  const auto slots = call.in_integers("slots");
  const int64_t r = call["r"];
  for (int64_t i = 0; i < call["t"]; ++i) {
    for (int64_t j = 0; j < r + call["p"] && slots[i] >= 0; ++j)
      call.out("cache2")(slots[i] / 16, slots[i] % 16, j) =
          j < r ? call.in("c")(i, j) : call.in("pe")(i, j - r);
  }
}

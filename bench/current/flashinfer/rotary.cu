// FlashInfer's rotary embedding. The launcher's file has hundreds of other kernels, so the tests
// call the function below it.

#include <shapefuzz/shapefuzz.hpp>

#include <flashinfer/pos_enc.cuh>

#define INPUTS \
  "Rotate(q: f16[t, h, d] finite row_strided, k: f16[t, g, d] finite row_strided, cache: f32[n, 2 * half] in -1..=1 dense, at: i32[t] in 0..n dense, interleaved=0|1)"
#define SIZES \
  " where t > 0, h > 0, g > 0, d in 64|80|96|128|256, half in 8|10|16|32|64, 2 * half <= d"

static void rotate(shapefuzz::Call& call) {
  const auto in = [&]<class T>(const char* name, T) { return const_cast<T*>(call.in<T>(name)); };
  const cudaError_t status = flashinfer::BatchQKApplyRotaryPosIdsCosSinCache(
      in("q", half{}), in("k", half{}), call.out<half>("q2"), call.out<half>("k2"),
      in("cache", 0.F), in("at", 0), call["t"], call["h"], call["g"], 2 * call["half"], call["d"],
      call.stride("q", 0), call.stride("q", 1), call.stride("k", 0), call.stride("k", 1),
      call.stride("q2", 0), call.stride("q2", 1), call.stride("k2", 0), call.stride("k2", 1),
      call.attr("interleaved") != 0);
  if (status != cudaSuccess) call.reject(cudaGetErrorString(status));
}

SHAPEFUZZ_KERNEL(apply_rope_with_cos_sin_cache, INPUTS " -> q2, k2: [t, g, d]" SIZES) {
  rotate(call);
}

SHAPEFUZZ_KERNEL(apply_rope_with_cos_sin_cache_inplace, INPUTS " -> q2 over q, k2 over k" SIZES) {
  rotate(call);
}

SHAPEFUZZ_REFERENCE(Rotate) {
  call.compute_in(shapefuzz::DType::f32);
  const auto cache = call.in("cache");
  const int64_t pairs = call["half"];
  const bool interleaved = call.attr("interleaved") != 0;
  const auto turn = [&](const auto& x, const auto& y, int64_t heads) {
    for (int64_t row = 0; row < call["t"]; ++row) {
      const int64_t at = call.in_integers("at")[row];
      for (int64_t head = 0; head < heads; ++head) {
        for (int64_t i = 2 * pairs; i < call["d"]; ++i) y(row, head, i) = x(row, head, i);
        for (int64_t pair = 0; pair < pairs; ++pair) {
          const int64_t i = interleaved ? 2 * pair : pair, j = i + (interleaved ? 1 : pairs);
          const Real c = cache(at, pair), s = cache(at, pairs + pair);
          y(row, head, i) = x(row, head, i) * c - x(row, head, j) * s;
          y(row, head, j) = x(row, head, j) * c + x(row, head, i) * s;
        }
      }
    }
  };
  turn(call.in("q"), call.out("q2"), call["h"]);
  turn(call.in("k"), call.out("k2"), call["g"]);
}

// CUDA kernels whose contracts need more than shapes and ranges. Each `_right` must pass, and each
// other kernel must fail.

#include <cuda_bf16.h>

#include <shapefuzz/shapefuzz.hpp>

using Bf16 = __nv_bfloat16;

template <bool rounds_before_weighting>
__global__ void rms_norm(const Bf16* x, const Bf16* w, Bf16* y, long cols) {
  x += blockIdx.x * cols;
  y += blockIdx.x * cols;
  float squares = 0;
  for (long col = threadIdx.x; col < cols; col += 32) squares += float(x[col]) * float(x[col]);
  for (int step = 16; step > 0; step /= 2) squares += __shfl_xor_sync(~0U, squares, step);
  const float scale = rsqrtf(squares / cols + 1e-5F);
  for (long col = threadIdx.x; col < cols; col += 32) {
    const float unit = float(x[col]) * scale;
    y[col] = Bf16((rounds_before_weighting ? float(Bf16(unit)) : unit) * float(w[col]));
  }
}

template <bool rounds_before_weighting>
void launch_rms_norm(shapefuzz::Call& call) {
  rms_norm<rounds_before_weighting><<<call["rows"], 32>>>(call.in<Bf16>("x"), call.in<Bf16>("w"),
                                                          call.out<Bf16>("y"), call["cols"]);
}

#define NORM "ModelNorm(x: bf16[rows, cols], w: bf16[cols]) -> y where rows > 0, cols > 0"
SHAPEFUZZ_KERNEL(rounding_right, NORM) { launch_rms_norm<true>(call); }
SHAPEFUZZ_KERNEL(rounding_only_once, NORM) { launch_rms_norm<false>(call); }

// The model rounds the normalised value to bf16 before it applies the weight.
SHAPEFUZZ_REFERENCE(ModelNorm) {
  call.compute_in(shapefuzz::DType::f32);
  const auto x = call.in("x");
  for (long row = 0; row < call["rows"]; ++row) {
    Real squares;
    for (long col = 0; col < call["cols"]; ++col) squares += x(row, col) * x(row, col);
    const Real scale = rsqrt(squares / call["cols"] + 1e-5F);
    for (long col = 0; col < call["cols"]; ++col)
      call.out("y")(row, col) =
          rounded(x(row, col) * scale, shapefuzz::DType::bf16) * call.in("w")[col];
  }
}

// Each row of `slots` is the slot that a sequence's state is read from, and the one to write.
__global__ void keep_tail(float* cache, const float* x, const int* slots, int length,
                          int shortest_to_move) {
  const long b = blockIdx.x;
  float next[3];
  for (int i = 0; i < 3; ++i)
    next[i] =
        i + length < 3 ? cache[slots[2 * b] * 3L + i + length] : x[b * length + i + length - 3];
  const long slot = slots[length < shortest_to_move ? 2 * b : 2 * b + 1];
  for (int i = 0; i < 3; ++i) cache[slot * 3 + i] = next[i];
}

void launch_keep_tail(shapefuzz::Call& call, int shortest_to_move) {
  keep_tail<<<call["b"], 1>>>(call.out<float>("y"), call.in<float>("x"), call.in<int>("slots"),
                              call["len"], shortest_to_move);
}

#define KEEP_TAIL                                                                                  \
  "KeepTail(cache: f32[n, 3], x: f32[b, len], slots: i32[b, 2] in 0..n distinct) -> y over cache " \
  "where b > 0, len > 0"
SHAPEFUZZ_KERNEL(tail_right, KEEP_TAIL) { launch_keep_tail(call, 0); }
SHAPEFUZZ_KERNEL(tail_stays_when_short, KEEP_TAIL) { launch_keep_tail(call, 3); }

SHAPEFUZZ_REFERENCE(KeepTail) {
  const auto slots = call.in_integers("slots");
  const long length = call["len"];
  for (long b = 0; b < call["b"]; ++b) {
    for (long i = 0; i < 3; ++i) {
      call.out("y")(slots(b, 1), i) = i + length < 3 ? call.in("cache")(slots(b, 0), i + length)
                                                     : call.in("x")(b, i + length - 3);
    }
  }
}

// The workspace is device memory, and starts unset.
__global__ void count_up(float* total, const float* x, float* y, long n, bool clears) {
  if (clears) *total = 0;
  for (long i = 0; i < n; ++i) y[i] = *total += x[i];
}

void launch_count_up(shapefuzz::Call& call, bool clears) {
  count_up<<<1, 1>>>(call.scratch<float>(1), call.in<float>("x"), call.out<float>("y"), call["n"],
                     clears);
}

SHAPEFUZZ_KERNEL(workspace_right, "CumSum(x: f32[n], axis=0) -> y") { launch_count_up(call, true); }
SHAPEFUZZ_KERNEL(workspace_unset, "CumSum(x: f32[n], axis=0) -> y") {
  launch_count_up(call, false);
}

__global__ void negate_rows(const float* x, float* y, long cols, long stride, long cleared) {
  for (long col = 0; col < cleared; ++col)
    y[blockIdx.x * stride + col] = col < cols ? -x[blockIdx.x * cols + col] : 0;
}

#define NEGATE "Neg(x: f32[rows, cols]) -> y row_strided where rows > 0"
SHAPEFUZZ_KERNEL(padding_right, NEGATE) {
  negate_rows<<<call["rows"], 1>>>(call.in<float>("x"), call.out<float>("y"), call["cols"],
                                   call.stride("y", 0), call["cols"]);
}
SHAPEFUZZ_KERNEL(padding_cleared, NEGATE) {
  const long stride = call.stride("y", 0);
  negate_rows<<<call["rows"], 1>>>(call.in<float>("x"), call.out<float>("y"), call["cols"], stride,
                                   call["rows"] > 1 && call["cols"] > 0 ? stride : call["cols"]);
}

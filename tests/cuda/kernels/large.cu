// Kernels whose offsets overflow 32 bits, each beside its right form, and right kernels whose
// blocks depend on each other.

#include <algorithm>
#include <cstdint>

#include <shapefuzz/shapefuzz.hpp>

namespace {

using shapefuzz::Call;

constexpr int threads = 256;
constexpr const char* neg = "Neg(x: f32[n]) -> y where n > 0 with large";
constexpr const char* neg_in_place = "Neg(x: f32[n]) -> y over x where n > 0 with large";
constexpr const char* row_sums =
    "ReduceSum(x: f32[rows, cols], axes=[1], keepdims=0) -> y where rows > 0 with large";
constexpr const char* product =
    "MatMul(a: f32[m, k], b: f32[k, n]) -> c where m > 0, 0 < k <= 4, n > 0 with large";

// The offsets that are read and written have types of their own.
template <class In, class Out>
__global__ void negate(const float* x, float* y, std::int64_t n) {
  if (std::int64_t{blockIdx.x} * threads + threadIdx.x >= n) return;
  y[static_cast<Out>(blockIdx.x) * threads + static_cast<Out>(threadIdx.x)] =
      -x[static_cast<In>(blockIdx.x) * threads + static_cast<In>(threadIdx.x)];
}

template <class In, class Out = In>
void launch_negate(const float* x, float* y, std::int64_t n) {
  negate<In, Out><<<(n + threads - 1) / threads, threads>>>(x, y, n);
}

template <class In, class Out = In>
void negate_all(Call& call) {
  launch_negate<In, Out>(call.in<float>("x"), call.out<float>("y"), call["n"]);
}

template <class Count>
__global__ void negate_in_a_loop(const float* x, float* y, Count n) {
  for (std::int64_t at = std::int64_t{blockIdx.x} * threads + threadIdx.x; at < n;
       at += std::int64_t{gridDim.x} * threads)
    y[at] = -x[at];
}

template <class Count>
void loop_over_the_grid(Call& call) {
  constexpr std::int64_t max_blocks = 1024;
  negate_in_a_loop<<<std::min((call["n"] + threads - 1) / threads, max_blocks), threads>>>(
      call.in<float>("x"), call.out<float>("y"), static_cast<Count>(call["n"]));
}

template <class Offset>
__global__ void sum_rows(const float* x, float* y, std::int64_t cols) {
  const Offset start = static_cast<Offset>(blockIdx.x) * static_cast<Offset>(cols);
  float sum = 0;
  for (std::int64_t col = threadIdx.x; col < cols; col += warpSize) sum += x[start + col];
  for (int step = warpSize / 2; step > 0; step /= 2) sum += __shfl_xor_sync(~0U, sum, step);
  if (threadIdx.x == 0) y[blockIdx.x] = sum;
}

template <class Offset>
void launch_sums(Call& call) {
  sum_rows<Offset><<<call["rows"], 32>>>(call.in<float>("x"), call.out<float>("y"), call["cols"]);
}

template <class Offset>
__global__ void multiply(const float* a, const float* b, float* c, std::int64_t k, std::int64_t n) {
  const Offset start = static_cast<Offset>(blockIdx.x) * static_cast<Offset>(n);
  for (std::int64_t col = threadIdx.x; col < n; col += warpSize) {
    float sum = 0;
    for (std::int64_t at = 0; at < k; ++at) sum += a[blockIdx.x * k + at] * b[at * n + col];
    c[start + col] = sum;
  }
}

template <class Offset>
void launch_product(Call& call) {
  multiply<Offset><<<call["m"], 32>>>(call.in<float>("a"), call.in<float>("b"),
                                      call.out<float>("c"), call["k"], call["n"]);
}

__global__ void scale(const float* y, const float* dy, float* dx, std::int64_t n) {
  const std::int64_t at = std::int64_t{blockIdx.x} * threads + threadIdx.x;
  if (at < n) dx[at] = y[at] * dy[at];
}

__global__ void negate_atomically(const float* x, float* y, std::int64_t n) {
  const std::int64_t at = std::int64_t{blockIdx.x} * threads + threadIdx.x;
  if (at < n) atomicExch(&y[at], -x[at]);
}

}  // namespace

SHAPEFUZZ_KERNEL(right_flat, neg) { negate_all<std::int64_t>(call); }
SHAPEFUZZ_KERNEL(flat_signed, neg) { negate_all<std::int32_t>(call); }
SHAPEFUZZ_KERNEL(flat_unsigned, neg) { negate_all<std::uint32_t>(call); }
SHAPEFUZZ_KERNEL(flat_reads_unsigned, neg) { negate_all<std::uint32_t, std::int64_t>(call); }
SHAPEFUZZ_KERNEL(flat_writes_unsigned, neg) { negate_all<std::int64_t, std::uint32_t>(call); }

SHAPEFUZZ_KERNEL(capped, neg) {
  constexpr std::int64_t max_blocks = 512;
  const std::int64_t n = call["n"];
  negate<std::int64_t, std::int64_t>
      <<<std::min((n + threads - 1) / threads, max_blocks), threads>>>(call.in<float>("x"),
                                                                       call.out<float>("y"), n);
}

SHAPEFUZZ_KERNEL(stops_at_the_overflow, neg) {
  const std::int64_t n = call["n"];
  negate<std::int64_t, std::int64_t><<<(n + threads - 1) / threads, threads>>>(
      call.in<float>("x"), call.out<float>("y"), std::min(n, std::int64_t{1} << 31));
}

// The forward output that it reads is stretched too.
SHAPEFUZZ_KERNEL(
    right_backward,
    "Exp(x: f32[n] in -2..2) -> y: f32[n] backward(dy: f32[n]) -> dx where n > 0 with large") {
  scale<<<(call["n"] + threads - 1) / threads, threads>>>(call.in<float>("y"), call.in<float>("dy"),
                                                          call.out<float>("dx"), call["n"]);
}

SHAPEFUZZ_KERNEL(right_in_place, neg_in_place) { negate_all<std::int64_t>(call); }
SHAPEFUZZ_KERNEL(in_place_unsigned, neg_in_place) { negate_all<std::uint32_t>(call); }

SHAPEFUZZ_KERNEL(right_loop, neg) { loop_over_the_grid<std::int64_t>(call); }
SHAPEFUZZ_KERNEL(loop_with_an_int_count, neg) { loop_over_the_grid<std::int32_t>(call); }

SHAPEFUZZ_KERNEL(right_sums, row_sums) { launch_sums<std::int64_t>(call); }
SHAPEFUZZ_KERNEL(sums_unsigned, row_sums) { launch_sums<std::uint32_t>(call); }

SHAPEFUZZ_KERNEL(right_product, product) { launch_product<std::int64_t>(call); }
SHAPEFUZZ_KERNEL(product_signed, product) { launch_product<std::int32_t>(call); }

SHAPEFUZZ_KERNEL(with_atomics, neg) {
  negate_atomically<<<(call["n"] + threads - 1) / threads, threads>>>(
      call.in<float>("x"), call.out<float>("y"), call["n"]);
}

SHAPEFUZZ_KERNEL(with_three_launches, neg) {
  negate_all<std::int64_t>(call);
  for (int again = 0; again < 2; ++again)
    launch_negate<std::int64_t>(call.out<float>("y"), call.out<float>("y"), call["n"]);
}

// Kernels whose offsets overflow 32 bits, each beside its right form, and right kernels whose
// blocks depend on each other.

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include <shapefuzz/shapefuzz.hpp>
#include <shapefuzz/stream.hpp>

namespace {

using shapefuzz::Call;

constexpr int threads = 256;
constexpr const char* neg = "Neg(x: f32[n]) -> y where n > 0 with large";
constexpr const char* neg_in_place = "Neg(x: f32[n]) -> y over x where n > 0 with large";
constexpr const char* row_sums =
    "ReduceSum(x: f32[rows, cols], axes=[1], keepdims=0) -> y where rows > 0 with large";
constexpr const char* product =
    "MatMul(a: f32[m, k], b: f32[k, n]) -> c where m > 0, 0 < k <= 4, n > 0 with large";
constexpr const char* column_sums =
    "ReduceSum(x: f32[rows, cols], axes=[0], keepdims=0) -> y where 0 < cols < 9999 with large";
constexpr const char* cache_store =
    "ScatterND(cache: f32[n, cols], slot: i64[t, 1] in 0..n distinct, k: f32[t, cols]) -> after over cache where 0 < t < 99, 0 < cols < 9999 with large";
constexpr const char* model_product =
    "MatMul(a: f32[m, k], b: f32[k, n]) -> c where m % 16 == 0, n % 16 == 0, 0 < m < 99999, n > 0 typical m in 4096, k in 4096, n in 4096";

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

template <class Offset>
__global__ void store_rows(const float* rows, const std::int64_t* slots, float* cache,
                           std::int64_t cols) {
  const Offset start = static_cast<Offset>(slots[blockIdx.x]) * static_cast<Offset>(cols);
  for (std::int64_t col = threadIdx.x; col < cols; col += warpSize)
    cache[start + col] = rows[blockIdx.x * cols + col];
}

template <class Offset>
void launch_store(Call& call) {
  store_rows<Offset><<<call["t"], 32>>>(call.in<float>("k"), call.in<std::int64_t>("slot"),
                                        call.out<float>("after"), call["cols"]);
}

// Each block adds up one column, so the rows are summed over.
template <class Offset>
__global__ void sum_columns(const float* x, float* y, std::int64_t rows, std::int64_t cols) {
  float sum = 0;
  for (Offset row = 0; row < rows; ++row)
    sum += x[row * static_cast<Offset>(cols) + static_cast<Offset>(blockIdx.x)];
  y[blockIdx.x] = sum;
}

template <class Offset>
void negate_three_times(Call& call) {
  const shapefuzz::Stream stream(call);
  const std::int64_t n = call["n"], blocks = (n + threads - 1) / threads;
  float* between = nullptr;
  cudaMallocAsync(&between, n * sizeof(float), stream);
  cudaMemsetAsync(between, 0, n * sizeof(float), stream);
  negate<std::int64_t, std::int64_t>
      <<<blocks, threads, 0, stream>>>(call.in<float>("x"), between, n);
  negate<std::int64_t, std::int64_t><<<blocks, threads, 0, stream>>>(between, between, n);
  negate<Offset, std::int64_t><<<blocks, threads, 0, stream>>>(between, call.out<float>("y"), n);
  cudaFreeAsync(between, stream);
}

// These two undo each other. The ends of the second need the middle blocks of the first.
__global__ void unshuffle(const float* x, float* y, std::int64_t n) {
  const std::int64_t at = std::int64_t{blockIdx.x} * threads + threadIdx.x;
  if (at < n) y[at] = -x[(at + n / 3) % n];
}
__global__ void shuffle(const float* x, float* y, std::int64_t n) {
  const std::int64_t at = std::int64_t{blockIdx.x} * threads + threadIdx.x;
  if (at < n) y[at] = x[(at + n - n / 3) % n];
}

constexpr int side = 16;

// Rows after `last_row` repeat that one.
__global__ void multiply_tiles(const float* a, const float* b, float* c, std::int64_t k,
                               std::int64_t n, std::int64_t last_row) {
  const std::int64_t row = blockIdx.y * side + threadIdx.y, col = blockIdx.x * side + threadIdx.x;
  float sum = 0;
  for (std::int64_t at = 0; at < k; ++at)
    sum += a[std::min(row, last_row) * k + at] * b[at * n + col];
  c[row * n + col] = sum;
}

void multiply_up_to(Call& call, std::int64_t last_row) {
  multiply_tiles<<<dim3(call["n"] / side, call["m"] / side), dim3(side, side)>>>(
      call.in<float>("a"), call.in<float>("b"), call.out<float>("c"), call["k"], call["n"],
      last_row);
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

// Its second fault shows only where the first one does.
SHAPEFUZZ_KERNEL(worsening, neg) {
  const bool is_worse = std::getenv("IS_WORSE") != nullptr && call["n"] > UINT32_MAX;
  launch_negate<std::uint32_t, std::int64_t>(call.in<float>("x"), call.out<float>("y"), call["n"]);
  if (is_worse) cudaMemset(call.out<float>("y"), 0, 64);
}

SHAPEFUZZ_KERNEL(right_launches, neg) { negate_three_times<std::int64_t>(call); }
SHAPEFUZZ_KERNEL(launches_unsigned, neg) { negate_three_times<std::uint32_t>(call); }

SHAPEFUZZ_KERNEL(with_far_dependences, neg) {
  const std::int64_t n = call["n"], blocks = (n + threads - 1) / threads;
  float* between = call.scratch<float>(n);
  shuffle<<<blocks, threads>>>(call.in<float>("x"), between, n);
  unshuffle<<<blocks, threads>>>(between, call.out<float>("y"), n);
}

SHAPEFUZZ_KERNEL(right_store, cache_store) { launch_store<std::int64_t>(call); }
SHAPEFUZZ_KERNEL(store_unsigned, cache_store) { launch_store<std::uint32_t>(call); }

SHAPEFUZZ_KERNEL(columns_right, column_sums) {
  sum_columns<std::int64_t>
      <<<call["cols"], 1>>>(call.in<float>("x"), call.out<float>("y"), call["rows"], call["cols"]);
}
SHAPEFUZZ_KERNEL(columns_signed, column_sums) {
  sum_columns<std::int32_t>
      <<<call["cols"], 1>>>(call.in<float>("x"), call.out<float>("y"), call["rows"], call["cols"]);
}

SHAPEFUZZ_KERNEL(typical_right, model_product) { multiply_up_to(call, call["m"]); }
SHAPEFUZZ_KERNEL(typical_faulty, model_product) {
  multiply_up_to(call, call["m"] * call["k"] * call["n"] > 1'000'000'000 ? 2047 : call["m"]);
}

__global__ void negate_columns(const float* x, float* y, std::int64_t rows, std::int64_t cols) {
  const std::int64_t row = std::int64_t{blockIdx.y} * blockDim.x + threadIdx.x;
  for (std::int64_t col = 0; row < rows && col < cols; ++col)
    y[col * rows + row] = -x[row * cols + col];
}

// The output is stored by columns, so it repeats along its rows only if it has one column.
SHAPEFUZZ_KERNEL(
    rows_on_y,
    "Neg(x: f32[rows, cols]) -> y layout(1, 0) where rows > 0, 0 < cols < 9999 with large") {
  negate_columns<<<dim3(1, (call["rows"] + 1023) / 1024), 1024>>>(
      call.in<float>("x"), call.out<float>("y"), call["rows"], call["cols"]);
}

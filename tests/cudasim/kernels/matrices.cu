// The tensor cores: wmma through the toolkit's header, and mma.sync and ldmatrix as inline PTX.

#include <cuda_bf16.h>
#include <mma.h>

#include "scenario.cuh"

namespace wmma = nvcuda::wmma;

static int a_at(int index) { return index * 7 % 11 - 5; }
static int b_at(int index) { return index * 5 % 13 - 6; }

// For a row-major A of `depth` columns, and a column-major B.
static int product_at(int row, int column, int depth) {
  int sum = 0;
  for (int step = 0; step < depth; ++step) {
    sum += a_at(row * depth + step) * b_at(column * depth + step);
  }
  return sum;
}

template <class T>
static T* factor(const char* name, int count, int (*value_at)(int)) {
  return input<T>(name, count, [=](int index) { return T(static_cast<float>(value_at(index))); });
}

// Computes 2 * A * B + 1, and stores it by columns.
template <int M, int N, int K, class Element, class Sum, class Stored>
__global__ void multiply_tile(const Stored* a, const Stored* b, Sum* y) {
  wmma::fragment<wmma::matrix_a, M, N, K, Element, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, M, N, K, Element, wmma::col_major> right;
  wmma::fragment<wmma::accumulator, M, N, K, Sum> sum;
  wmma::fill_fragment(sum, 1);
  wmma::load_matrix_sync(left, a, K);
  wmma::load_matrix_sync(right, b, K);
  wmma::mma_sync(sum, left, right, sum);
  wmma::store_matrix_sync(y, sum, N, wmma::mem_row_major);
  wmma::load_matrix_sync(sum, y, N, wmma::mem_row_major);
  wmma::mma_sync(sum, left, right, sum);
  wmma::store_matrix_sync(y, sum, M, wmma::mem_col_major);
}

template <int M, int N, int K, class Element, class Sum, class Stored = Element>
static bool multiplies(int threads = 32, int offset = 0) {
  Sum* y = output<Sum>("y", M * N);
  multiply_tile<M, N, K, Element><<<1, threads>>>(factor<Stored>("a", M * K, a_at) + offset,
                                                  factor<Stored>("b", N * K, b_at), y);
  return holds(y, M * N, [](int at) { return Sum(2 * product_at(at % M, at / M, K) + 1); });
}

CORRECT(wmma_of_every_type) {
  CHECK(multiplies<16, 16, 16, half, float>());
  CHECK(multiplies<32, 8, 16, half, half>());
  CHECK(multiplies<8, 32, 16, __nv_bfloat16, float>());
  CHECK(multiplies<16, 16, 16, signed char, int>());
  CHECK(multiplies<16, 16, 8, wmma::precision::tf32, float, float>());
  CHECK(multiplies<8, 8, 4, double, double>());
}

STOPS(wmma_past_the_end, "memory: read .* past the end of a.*at .*load_matrix_sync\\(left") {
  multiplies<16, 16, 16, half, float>(32, 8);
}

STOPS(wmma_misaligned, "memory: misaligned access: a matrix's rows") {
  multiplies<16, 16, 16, half, float>(32, 1);
}

STOPS(wmma_with_half_a_warp, "race: a matrix product needs the whole warp") {
  multiplies<16, 16, 16, half, float>(16);
}

// Each lane's elements are where the PTX ISA's figures for m16n8k16 put them.
CORRECT(mma_with_ldmatrix) {
  const half* a = factor<half>("a", 16 * 16, a_at);
  const half* b = factor<half>("b", 8 * 16, b_at);
  float* y = output<float>("y", 16 * 8);
  launch(1, 32, [=] __device__() {
    __shared__ half a_tile[16][16];
    __shared__ half b_tile[16][8];
    const int lane = threadIdx.x;
    for (int at = lane; at < 16 * 16; at += 32) a_tile[at / 16][at % 16] = a[at];
    for (int at = lane; at < 8 * 16; at += 32) b_tile[at % 16][at / 16] = b[at];
    __syncwarp();
    const unsigned a_row = __cvta_generic_to_shared(&a_tile[lane % 16][lane < 16 ? 0 : 8]);
    const unsigned b_row = __cvta_generic_to_shared(b_tile[lane % 16]);
    unsigned left[4];
    unsigned right[2];
    float sum[4] = {};
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(left[0]), "=r"(left[1]), "=r"(left[2]), "=r"(left[3])
                 : "r"(a_row));
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
                 : "=r"(right[0]), "=r"(right[1])
                 : "r"(b_row));
    asm volatile(
        "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
        : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(right[0]), "r"(right[1]));
    for (int part = 0; part < 4; ++part) {
      y[(lane / 4 + part / 2 * 8) * 8 + lane % 4 * 2 + part % 2] = sum[part];
    }
  });
  CHECK(holds(y, 16 * 8, [](int at) { return product_at(at / 8, at % 8, 16); }));
}

// wgmma and setmaxnreg.

#include <cuda_fp16.h>

#include "hopper.cuh"

namespace {

__host__ __device__ int a_at(int row, int step) { return (row * 3 + step * 5) % 7 - 3; }
__host__ __device__ int b_at(int column, int step) { return (column * 5 + step) % 9 - 4; }

// Without a swizzle, a matrix is made of tiles of 8 rows and 16 bytes. Here the two tiles of 8 rows
// lie 128 bytes apart, and the next 8 rows 256 bytes on.
__device__ int place_of(int row, int step) {
  return row / 8 * 128 + step / 8 * 64 + row % 8 * 8 + step % 8;
}
__device__ unsigned long long descriptor_of(const half* matrix) {
  return (shared_address(matrix) & 0x3ffff) >> 4 | (128ULL >> 4) << 16 | (256ULL >> 4) << 32;
}

__device__ void fence_registers() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }

enum class Form : unsigned char {
  right,
  no_proxy_fence,
  no_barrier,
  no_first_fence,
  no_second_fence,
  no_fence_after_a_read,
  no_commit,
  no_wait,
  overwrites_b,
  three_warps
};

// Computes 3 * A * B: a product from shared memory is doubled, and one with A in registers is
// added.
template <Form F>
__global__ void multiply_twice(float* y) {
  __shared__ __align__(128) half a[64 * 16];
  __shared__ __align__(128) half b[8 * 16];
  const int thread = threadIdx.x;
  for (int at = thread; at < 64 * 16; at += 128)
    a[place_of(at / 16, at % 16)] = a_at(at / 16, at % 16);
  b[place_of(thread / 16, thread % 16)] = b_at(thread / 16, thread % 16);
  if (F != Form::no_proxy_fence) fence_async_proxy();
  if (F != Form::no_barrier) __syncthreads();
  if (F == Form::three_warps && thread >= 96) return;

  const int row = thread / 32 * 16 + thread % 32 / 4, column = thread % 4 * 2;
  unsigned own[4];
#pragma unroll
  for (int index = 0; index < 4; ++index)
    own[index] =
        *reinterpret_cast<unsigned*>(&a[place_of(row + index % 2 * 8, column + index / 2 * 8)]);
  float sums[4] = {1, 1, 1, 1};
  const auto finish = [] {
    if (F != Form::no_commit) asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
    if (F == Form::overwrites_b) b[threadIdx.x] = 9;
    if (F != Form::no_wait) asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
  };
  if (F != Form::no_first_fence) fence_registers();
  asm volatile(
      "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %5, 0, -1, 1, 0, 0;"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "l"(descriptor_of(a)), "l"(descriptor_of(b)));
  finish();
  if (F == Form::no_fence_after_a_read) {
    y[thread] = sums[0];
  } else {
#pragma unroll
    for (float& sum : sums) sum *= -2;
  }
  if (F != Form::no_second_fence && F != Form::no_fence_after_a_read) fence_registers();
  asm volatile(
      "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, {%4, %5, %6, %7}, %8, 1, 1, 1, 0;"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(own[0]), "r"(own[1]), "r"(own[2]), "r"(own[3]), "l"(descriptor_of(b)));
  finish();
#pragma unroll
  for (int index = 0; index < 4; ++index)
    y[(row + index / 2 * 8) * 8 + column + index % 2] = sums[index];
}

template <Form F>
bool multiplies() {
  float* y = output<float>("y", 64 * 8);
  multiply_twice<F><<<1, 128>>>(y);
  return holds(y, 64 * 8, [](int at) {
    int sum = 0;
    for (int step = 0; step < 16; ++step) sum += a_at(at / 8, step) * b_at(at % 8, step);
    return static_cast<float>(3 * sum);
  });
}

// A block of 384 threads has 168 registers for each.
template <int Kept>
__global__ void __launch_bounds__(384, 1) trade_registers(int* y) {
  if (threadIdx.x < 128) {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(Kept));
  } else {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 240;");
  }
  *y = 1;
}

}  // namespace

CORRECT(warpgroup_products) { CHECK(multiplies<Form::right>()); }
STOPS(product_without_a_proxy_fence, "race: a wgmma read .* needs fence.proxy.async") {
  multiplies<Form::no_proxy_fence>();
}
STOPS(product_without_a_barrier, "race: .*shared .*(a|b), which") {
  multiplies<Form::no_barrier>();
}
STOPS(first_product_without_a_fence, "race: .*wgmma.fence") { multiplies<Form::no_first_fence>(); }
STOPS(accumulator_changed_after_the_fence,
      "race: a wgmma takes a register that was written since") {
  multiplies<Form::no_second_fence>();
}
STOPS(accumulator_read_after_the_fence, "race: a wgmma takes a register that was read since") {
  multiplies<Form::no_fence_after_a_read>();
}
STOPS(product_never_committed, "race: used an accumulator .* needs wgmma.commit_group") {
  multiplies<Form::no_commit>();
}
STOPS(
    accumulator_used_in_flight,
    "race: used an accumulator .* needs a wgmma.wait_group.*at .*sum \\*= -2.*other .*descriptor_of") {
  multiplies<Form::no_wait>();
}
STOPS(factor_overwritten_in_flight,
      "race: wrote .*which a wgmma .* read.* needs a wgmma.wait_group") {
  multiplies<Form::overwrites_b>();
}
STOPS(product_of_three_warps, "race: deadlock: threads 0 to 95 wait in a wgmma") {
  multiplies<Form::three_warps>();
}

CORRECT(registers_traded) { trade_registers<24><<<1, 384>>>(output<int>("y", 1)); }
STOPS(too_few_registers_given_up, "race: deadlock: .* in setmaxnreg") {
  trade_registers<40><<<1, 384>>>(output<int>("y", 1));
}

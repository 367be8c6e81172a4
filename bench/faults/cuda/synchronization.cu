// Threads that do not wait for each other as they must.

#include "bench/faults/cuda/threads.cuh"

namespace pairs {

template <bool waits_before_reuse>
__global__ void softmax_by_block(const float* x, float* y, int64_t cols) {
  __shared__ float of_warp[2];
  x += blockIdx.x * cols;
  y += blockIdx.x * cols;
  float largest = -INFINITY;
  for (int64_t at = threadIdx.x; at < cols; at += block_size) largest = fmaxf(largest, x[at]);
  of_warp[threadIdx.x / warp_size] = warp_max(largest);
  __syncthreads();
  largest = fmaxf(of_warp[0], of_warp[1]);
  if (waits_before_reuse) __syncthreads();

  float sum = 0;
  for (int64_t at = threadIdx.x; at < cols; at += block_size) sum += expf(x[at] - largest);
  of_warp[threadIdx.x / warp_size] = warp_sum(sum);
  __syncthreads();
  sum = of_warp[0] + of_warp[1];
  for (int64_t at = threadIdx.x; at < cols; at += block_size) y[at] = expf(x[at] - largest) / sum;
}

// The fault: the scratch array takes the sums while other warps are still reading the maxima.
FAULT_PAIR(cuda_softmax_reused_scratch, race, structural, "x[1, 1]", PAIRS_SOFTMAX) {
  softmax_by_block<!is_faulty>
      <<<call["rows"], block_size>>>(call.in<float>("x"), call.out<float>("y"), call["cols"]);
}

// The fault: the next tiles are loaded while other threads are still multiplying the last.
FAULT_PAIR(cuda_matmul_reused_tile, race, structural, "a[1, 9] b[9, 1]", PAIRS_MATMUL) {
  launch_product<true, !is_faulty>(call);
}

template <bool assumes_lockstep>
__global__ void sum_with_a_last_warp(const float* x, float* y, int64_t n) {
  __shared__ volatile float sums[block_size];
  float sum = partial_sum(x, n);
  sums[threadIdx.x] = sum;
  __syncthreads();
  if (threadIdx.x >= warp_size) return;
  for (int distance = warp_size; distance > 0; distance /= 2) {
    sum += sums[threadIdx.x + distance];
    if (!assumes_lockstep) __syncwarp();
    sums[threadIdx.x] = sum;
    if (!assumes_lockstep) __syncwarp();
  }
  if (threadIdx.x == 0) *y = sum;
}

// The fault: the last warp relies on volatile and lockstep, as was usual before Volta.
FAULT_PAIR(cuda_sum_lockstep, race, structural, "x[3]", PAIRS_SUM) {
  sum_with_a_last_warp<is_faulty>
      <<<1, block_size>>>(call.in<float>("x"), call.out<float>("y"), call["n"]);
}

template <bool only_workers_wait>
__global__ void sum_as_a_tree(const float* x, float* y, int64_t n) {
  __shared__ float sums[block_size];
  sums[threadIdx.x] = partial_sum(x, n);
  __syncthreads();
  for (int distance = block_size / 2; distance > 0; distance /= 2) {
    if (threadIdx.x < distance) {
      sums[threadIdx.x] += sums[threadIdx.x + distance];
      if (only_workers_wait) __syncthreads();
    }
    if (!only_workers_wait) __syncthreads();
  }
  if (threadIdx.x == 0) *y = sums[0];
}

// The fault: the barrier is inside the condition.
FAULT_PAIR(cuda_sum_divergent_barrier, divergence, structural, "x[1]", PAIRS_SUM) {
  sum_as_a_tree<is_faulty><<<1, block_size>>>(call.in<float>("x"), call.out<float>("y"), call["n"]);
}

template <bool leaves_early, bool is_atomic>
__global__ void sum_by_warps(const float* x, float* y, int64_t n) {
  if (leaves_early && thread_number() >= n) return;
  const float sum = warp_sum(thread_number() < n ? x[thread_number()] : 0);
  if (threadIdx.x != 0) return;
  if (is_atomic) {
    atomicAdd(y, sum);
  } else {
    *y += sum;
  }
}

template <bool leaves_early, bool is_atomic>
void launch_warp_sums(shapefuzz::Call& call) {
  cudaMemsetAsync(call.out<float>("y"), 0, sizeof(float));
  sum_by_warps<leaves_early, is_atomic><<<blocks_for(call["n"], warp_size), warp_size>>>(
      call.in<float>("x"), call.out<float>("y"), call["n"]);
}

// The fault: lanes past the end return, and the others go on to shuffle from them.
FAULT_PAIR(cuda_sum_inactive_lanes, divergence, structural, "x[1]", PAIRS_SUM) {
  launch_warp_sums<is_faulty, true>(call);
}

// The fault: blocks add to the total without an atomic.
FAULT_PAIR(cuda_sum_plain_add, race, structural, "x[33]", PAIRS_SUM) {
  launch_warp_sums<false, !is_faulty>(call);
}

template <bool fences>
__global__ void sum_in_the_last_block(const float* x, float* of_block, unsigned* finished, float* y,
                                      int64_t n) {
  __shared__ bool is_last;
  const float sum = warp_sum(thread_number() < n ? x[thread_number()] : 0);
  if (threadIdx.x == 0) {
    of_block[blockIdx.x] = sum;
    if (fences) __threadfence();
    is_last = atomicAdd(finished, 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (!is_last) return;
  const float total = warp_sum(partial_sum(of_block, gridDim.x));
  if (threadIdx.x == 0) *y = total;
}

// The fault: a block counts itself as finished with no fence after its result.
FAULT_PAIR(cuda_sum_no_fence, race, structural, "x[33]", PAIRS_SUM) {
  const unsigned blocks = blocks_for(call["n"], warp_size);
  float* of_block = nullptr;
  unsigned* finished = nullptr;
  cudaMalloc(&of_block, blocks * sizeof(float));
  cudaMalloc(&finished, sizeof(unsigned));
  cudaMemset(finished, 0, sizeof(unsigned));
  sum_in_the_last_block<!is_faulty><<<blocks, warp_size>>>(call.in<float>("x"), of_block, finished,
                                                           call.out<float>("y"), call["n"]);
  cudaFree(of_block);
  cudaFree(finished);
}

}  // namespace pairs

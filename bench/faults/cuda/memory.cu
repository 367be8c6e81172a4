// Accesses that stray, are misaligned, or read what was never set.

#include "bench/faults/cuda/threads.cuh"

namespace pairs {

__global__ void add_scalars(const float* a, const float* b, float* y, int64_t n) {
  const int64_t at = thread_number();
  if (at < n) y[at] = a[at] + b[at];
}

__global__ void add_vectors(const float* a, const float* b, float* y, int64_t vectors) {
  const int64_t at = thread_number();
  if (at >= vectors) return;
  const float4 left = reinterpret_cast<const float4*>(a)[at];
  const float4 right = reinterpret_cast<const float4*>(b)[at];
  reinterpret_cast<float4*>(y)[at] = {left.x + right.x, left.y + right.y, left.z + right.z,
                                      left.w + right.w};
}

void add(shapefuzz::Call& call, int64_t vectors) {
  const float* a = call.in<float>("a");
  const float* b = call.in<float>("b");
  float* y = call.out<float>("y");
  const int64_t done = 4 * vectors;
  const int64_t rest = call["n"] - done;
  if (vectors > 0) add_vectors<<<blocks_for(vectors), block_size>>>(a, b, y, vectors);
  if (rest > 0) add_scalars<<<blocks_for(rest), block_size>>>(a + done, b + done, y + done, rest);
}

// The fault: the count of vectors is rounded up, so the last reaches past the end.
FAULT_PAIR(cuda_add_last_vector, vector_tail, structural, "a[1] b[1]",
           "Add(a: f32[n], b: f32[n]) -> y") {
  add(call, (call["n"] + (is_faulty ? 3 : 0)) / 4);
}

// The fault: only the first operand's alignment is checked before vectors are used.
FAULT_PAIR(cuda_add_misaligned, misalignment, structural, "a[4] b[4]",
           "Add(a: f32[n] unaligned, b: f32[n] unaligned) -> y") {
  const auto is_aligned = [&](const char* name) {
    return reinterpret_cast<std::uintptr_t>(call.in<float>(name)) % sizeof(float4) == 0;
  };
  add(call, is_aligned("a") && (is_faulty || is_aligned("b")) ? call["n"] / 4 : 0);
}

template <bool swaps_bounds>
__global__ void transpose_tiles(const float* x, float* y, int rows, int cols) {
  __shared__ float tile[tile_size][tile_size + 1];
  const int top = blockIdx.y * tile_size;
  const int left = blockIdx.x * tile_size;
  const int down = threadIdx.y;
  const int across = threadIdx.x;
  if (top + down < rows && left + across < cols) {
    tile[down][across] = x[(top + down) * cols + left + across];
  }
  __syncthreads();
  if (left + down < (swaps_bounds ? cols : rows) && top + across < (swaps_bounds ? rows : cols)) {
    y[(left + down) * rows + top + across] = tile[across][down];
  }
}

// The fault: the stores are guarded with the input's bounds, not the output's.
FAULT_PAIR(cuda_transpose_bounds, indexing, structural, "x[1, 2]",
           "Transpose(x: f32[rows, cols]) -> y where 0 < rows <= 65536, cols > 0") {
  const dim3 grid(blocks_for(call["cols"], tile_size), blocks_for(call["rows"], tile_size));
  transpose_tiles<!is_faulty><<<grid, dim3(tile_size, tile_size)>>>(
      call.in<float>("x"), call.out<float>("y"), call["rows"], call["cols"]);
}

__constant__ float filter[16];

__global__ void convolve(const float* x, float* y, int length, int taps) {
  extern __shared__ float window[];
  const int first = blockIdx.x * block_size;
  for (int at = threadIdx.x; at < block_size + taps - 1 && first + at < length; at += block_size) {
    window[at] = x[first + at];
  }
  __syncthreads();
  if (thread_number() > length - taps) return;
  float sum = 0;
  for (int tap = 0; tap < taps; ++tap) sum += window[threadIdx.x + tap] * filter[tap];
  y[thread_number()] = sum;
}

// The fault: the shared window has no room for the halo.
FAULT_PAIR(cuda_conv_halo, shared_overrun, structural, "x[1, 1, 65] w[1, 1, 2]",
           "Conv(x: f32[1, 1, n], w: f32[1, 1, k]) -> y where 0 < k <= 16, n >= k") {
  const int taps = call["k"];
  cudaMemcpyToSymbol(filter, call.in<float>("w"), taps * sizeof(float), 0,
                     cudaMemcpyDeviceToDevice);
  const int room = block_size + (is_faulty ? 0 : taps - 1);
  convolve<<<blocks_for(call.elements("y")), block_size, room * sizeof(float)>>>(
      call.in<float>("x"), call.out<float>("y"), call["n"], taps);
}

// The fault: only a's tile is padded with zeros, in the belief that they cancel whatever b's holds.
FAULT_PAIR(cuda_matmul_unpadded_tile, unset_memory, structural, "a[1, 1] b[1, 1]", PAIRS_MATMUL) {
  launch_product<!is_faulty, true>(call);
}

__global__ void add_to_total(const float* x, float* total, int64_t n) {
  const float sum = warp_sum(thread_number() < n ? x[thread_number()] : 0);
  if (threadIdx.x % warp_size == 0) atomicAdd(total, sum);
}

// The fault: the workspace is cleared by its count of elements, not of bytes.
FAULT_PAIR(cuda_sum_short_memset, unset_memory, structural, "x[1]", PAIRS_SUM) {
  float* total = nullptr;
  cudaMalloc(&total, sizeof(float));
  cudaMemset(total, 0, is_faulty ? 1 : sizeof(float));
  add_to_total<<<blocks_for(call["n"]), block_size>>>(call.in<float>("x"), total, call["n"]);
  cudaMemcpy(call.out<float>("y"), total, sizeof(float), cudaMemcpyDeviceToDevice);
  cudaFree(total);
}

__global__ void gather_rows(const float* table, const int* ids, const int64_t* shape, float* y) {
  const int64_t id = ids[blockIdx.x];
  const int64_t row = id < 0 ? id + shape[0] : id;
  for (int64_t at = threadIdx.x; at < shape[1]; at += blockDim.x) {
    y[blockIdx.x * shape[1] + at] = table[row * shape[1] + at];
  }
}

// The fault: the kernel is given the host's copy of the shape.
FAULT_PAIR(cuda_gather_host_shape, host_pointer, structural, "table[1, 0] ids[1]",
           "Gather(table: f32[n, d], ids: i32[k] in -n..n, axis=0) -> y where n > 0, k > 0") {
  const int64_t* on_host = call.shape("table").data();
  int64_t* on_device = nullptr;
  cudaMalloc(&on_device, 2 * sizeof(int64_t));
  cudaMemcpy(on_device, on_host, 2 * sizeof(int64_t), cudaMemcpyHostToDevice);
  gather_rows<<<call["k"], warp_size>>>(call.in<float>("table"), call.in<int>("ids"),
                                        is_faulty ? on_host : on_device, call.out<float>("y"));
  cudaFree(on_device);
}

}  // namespace pairs

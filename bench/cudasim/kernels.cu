// Kernels of 256 threads a block, one element a thread.

namespace {

constexpr int threads = 256;

__global__ void add_kernel(const float* a, const float* b, float* y, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) y[index] = a[index] + b[index];
}

__global__ void exp_kernel(const float* a, float* y, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) y[index] = expf(a[index]);
}

__global__ void tree_sum_kernel(const float* a, float* y, int count) {
  __shared__ float partial[threads];
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  partial[threadIdx.x] = index < count ? a[index] : 0;
  __syncthreads();
  for (int step = threads / 2; step > 0; step /= 2) {
    if (threadIdx.x < step) partial[threadIdx.x] += partial[threadIdx.x + step];
    __syncthreads();
  }
  if (threadIdx.x == 0) y[blockIdx.x] = partial[0];
}

__device__ float warp_sum(float value) {
  for (int step = 16; step > 0; step /= 2) value += __shfl_down_sync(0xffffffff, value, step);
  return value;
}

__global__ void shuffle_sum_kernel(const float* a, float* y, int count) {
  __shared__ float partial[threads / 32];
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  float total = warp_sum(index < count ? a[index] : 0);
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = total;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  total = warp_sum(threadIdx.x < threads / 32 ? partial[threadIdx.x] : 0);
  if (threadIdx.x == 0) y[blockIdx.x] = total;
}

__global__ void count_kernel(float* y) {
  if (__syncthreads_count(1) == threadIdx.x + 1) y[blockIdx.x % threads] = 1;
}

int blocks_for(int count) { return (count + threads - 1) / threads; }

}  // namespace

extern "C" void add(const float* a, const float* b, float* y, int count) {
  add_kernel<<<blocks_for(count), threads>>>(a, b, y, count);
}

extern "C" void exponential(const float* a, const float* /*b*/, float* y, int count) {
  exp_kernel<<<blocks_for(count), threads>>>(a, y, count);
}

extern "C" void tree_sum(const float* a, const float* /*b*/, float* y, int count) {
  tree_sum_kernel<<<blocks_for(count), threads>>>(a, y, count);
}

// A million threads that all wait at a barrier, and touch one kilobyte.
extern "C" void million_threads(const float* /*a*/, const float* /*b*/, float* y, int /*count*/) {
  count_kernel<<<blocks_for(1 << 20), threads>>>(y);
}

extern "C" void shuffle_sum(const float* a, const float* /*b*/, float* y, int count) {
  shuffle_sum_kernel<<<blocks_for(count), threads>>>(a, y, count);
}

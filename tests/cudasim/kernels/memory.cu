// Global, constant and shared memory: what works, and each way to stray from it.

#include <cstdio>

#include "scenario.cuh"

// launches.cu has its own kernel and variable of these names.
static __device__ int file_number = 2;
static __global__ void which_file(int* y) { *y = file_number; }

CORRECT(static_kernel_of_the_second_file) {
  int* y = output<int>("y", 1);
  which_file<<<1, 1>>>(y);
  CHECK(fetch(y) == 2);
}

__device__ int shared_between_files = 5;

__device__ float4 scaled_in_another_file(float4 vector, const int* factor) {
  return {0, 0, vector.z * *factor * shared_between_files, 0};
}

__managed__ int managed_total = 7;

CORRECT(managed_variable) {
  const int before = managed_total++;
  launch(1, 3, [] __device__() { atomicAdd(&managed_total, 1); });
  cudaDeviceSynchronize();
  CHECK(before >= 7 && managed_total == before + 4);
}

static __global__ void use_the_heap(int index, int* y) {
  int* block = new int[2];
  block[index] = threadIdx.x;
  y[threadIdx.x] = block[index];
  delete[] block;
}

CORRECT(heap_of_the_device) {
  int* y = output<int>("y", 1024);
  use_the_heap<<<1, 1024>>>(1, y);
  CHECK(fetch(y, 1023) == 1023);
}

STOPS(heap_overrun, "memory: wrote 4 bytes past the end of a block of the device's heap") {
  use_the_heap<<<1, 1>>>(2, output<int>("y", 1));
}

__constant__ float weights[4];
__device__ float weighted_total;

CORRECT(symbols) {
  const float values[] = {0, 1, 2, 3, 4};
  cudaMemcpyToSymbol(weights, &values[1], sizeof(weights));
  cudaMemcpyToSymbol(weighted_total, values, sizeof(float));
  launch(2, 4, [] __device__() { atomicAdd(&weighted_total, weights[threadIdx.x]); });
  float total = 0;
  cudaMemcpyFromSymbol(&total, weighted_total, sizeof(total));
  CHECK(total == 20);
}

CORRECT(copies_and_fills) {
  int* x = counting<int>("x", 8);
  int* work = nullptr;
  int* managed = nullptr;
  cudaMallocAsync(&work, 8 * sizeof(int), nullptr);
  cudaMallocManaged(&managed, 8 * sizeof(int));
  cudaMemsetAsync(work, 0, 8 * sizeof(int));
  cudaMemcpy2D(work, 16, x, 8, 8, 2, cudaMemcpyDefault);
  launch(1, 8, [=] __device__() { managed[threadIdx.x] = __ldg(&work[threadIdx.x]); });
  cudaDeviceSynchronize();
  CHECK(managed[1] == 2 && managed[2] == 0 && managed[4] == 3);
  cudaFree(managed);
  cudaFreeAsync(work, nullptr);
}

CORRECT(keeps_an_allocation_between_calls) {
  static const int* const table = [] {
    int* device = nullptr;
    cudaMalloc(&device, sizeof(int));
    cudaMemset(device, 1, sizeof(int));
    return device;
  }();
  int* y = output<int>("y", 1);
  launch(1, 1, [=, kept = table] __device__() { *y = *kept; });
  CHECK(fetch(y) == 0x01010101);
}

CORRECT(allocates_and_never_frees) {
  void* work = nullptr;
  CHECK(cudaMalloc(&work, 12345) == cudaSuccess);
}

CORRECT(vectors_through_shared_memory) {
  const auto* x = reinterpret_cast<float4*>(counting<float>("x", 128));
  float* y = output<float>("y", 128);
  const auto reverse = [=] __device__() {
    extern __shared__ float4 dynamic[];
    __shared__ float fixed[128];
    dynamic[threadIdx.x] = __ldg(&x[threadIdx.x]);
    __syncthreads();
    float local[4];
    *reinterpret_cast<float4*>(local) = dynamic[31 - threadIdx.x];
    for (int lane = 0; lane < 4; ++lane) fixed[4 * threadIdx.x + lane] = local[3 - lane];
    reinterpret_cast<float4*>(y)[threadIdx.x] = reinterpret_cast<float4*>(fixed)[threadIdx.x];
    assert(__isShared(fixed) && __isGlobal(y) && !__isGlobal(dynamic));
  };
  launch(1, 32, reverse, 32 * sizeof(float4));
  CHECK(holds(y, 128, [](int index) { return 128 - index; }));
}

static __global__ void copy_one(const float* from, float* to) { *to = *from; }

static void copy_between(long long from, long long to) {
  copy_one<<<1, 1>>>(counting<float>("x", 4) + from, output<float>("y", 4) + to);
}

STOPS(read_before, "memory: read 4 bytes before x.*at .*\\*to = \\*from") { copy_between(-1, 0); }
STOPS(write_past, "memory: wrote 4 bytes past the end of y") { copy_between(0, 4); }
STOPS(index_wraps, "memory: read 17179869168 bytes past the end of x") { copy_between(-1U, 0); }
STOPS(null_pointer, "memory: read through a null pointer") { copy_one<<<1, 1>>>(nullptr, nullptr); }

STOPS(read_of_an_empty_tensor, "memory: read 4 bytes past the end of x, which has 0") {
  copy_one<<<1, 1>>>(counting<float>("x", 0), output<float>("y", 1));
}

STOPS(misaligned_vector, "memory: misaligned access: read byte 4 of x as a type aligned to 16") {
  const float* x = counting<float>("x", 8);
  float4* y = output<float4>("y", 1);
  launch(1, 1, [=] __device__() { *y = *reinterpret_cast<const float4*>(x + 1); });
}

STOPS(vector_from_an_unaligned_tensor, "memory: misaligned access: read byte 0 of x") {
  const float2 values = {1, 2};
  const auto* x = static_cast<float2*>(upload("x", &values, sizeof(values), sizeof(float)));
  float2* y = output<float2>("y", 1);
  launch(1, 1, [=] __device__() { *y = *x; });
}

STOPS(host_pointer_on_device, "memory: read memory that is not the device's") {
  const float value = 1;
  copy_one<<<1, 1>>>(&value, output<float>("y", 1));
}

STOPS(device_pointer_on_host, "SEGV on unknown address") { CHECK(*counting<float>("x", 1) == 1); }

STOPS(use_after_free, "memory: read device memory that was freed") {
  float* work = nullptr;
  cudaMalloc(&work, sizeof(float));
  cudaFree(work);
  copy_one<<<1, 1>>>(work, output<float>("y", 1));
}

STOPS(free_of_a_tensor, "memory: cudaFree of a pointer") { cudaFree(output<float>("y", 1)); }

STOPS(fill_too_long, "memory: a copy or fill wrote 1 bytes past the end of y.*at .*cudaMemset") {
  cudaMemset(output<float>("y", 1), 0, 5);
}

STOPS(copy_in_the_wrong_direction, "memory: a copy read a device pointer as if") {
  cudaMemcpy(output<float>("y", 1), counting<float>("x", 1), 4, cudaMemcpyHostToDevice);
}

STOPS(constant_overrun, "memory: read 4 bytes past the end of weights") {
  float* y = output<float>("y", 5);
  launch(1, 5, [=] __device__() { y[threadIdx.x] = weights[threadIdx.x]; });
}

template <class T>
__global__ void store_in_shared(int index, bool dynamically, T* y) {
  extern __shared__ char bytes[];
  __shared__ T tile[32];
  __shared__ T neighbour[32];
  (dynamically ? reinterpret_cast<T*>(bytes) : tile)[index] = 1;
  __syncthreads();
  *y = tile[0] + neighbour[0];
}

STOPS(shared_overrun, "memory: wrote 4 bytes past the end of shared tile, which has 128") {
  store_in_shared<<<1, 1>>>(32, false, output<float>("y", 1));
}

STOPS(far_shared_underrun, "memory: wrote 80000 bytes before shared tile") {
  store_in_shared<<<1, 1>>>(-10000, false, output<double>("y", 1));
}

STOPS(shared_index_of_a_million, "memory: wrote 4194180 bytes past the end of shared tile") {
  float* y = counting<float>("y", 1);
  launch(1, 1, [=] __device__() {
    __shared__ float tile[32];
    __shared__ float neighbour[32];
    neighbour[0] = 1;
    tile[static_cast<int>(*y) << 20] = neighbour[0];
  });
}

STOPS(dynamic_shared_overrun, "memory: wrote 2 bytes past the end of shared dynamic memory") {
  store_in_shared<<<1, 1, 10>>>(2, true, output<float>("y", 1));
}

STOPS(local_overrun, "stack-buffer-overflow.*memory.cu") {
  int* y = counting<int>("y", 4);
  launch(1, 1, [=] __device__() {
    int local[4] = {y[0], y[1], y[2], y[3]};
    y[0] = *(local + y[3]);
  });
}

struct Shape {
  int dims[2];
  int rank;
};

static __global__ void last_dim(Shape shape, int* y) { *y = shape.dims[shape.rank]; }

STOPS(overrun_within_a_parameter, "memory.cu.*index 2 out of bounds") {
  last_dim<<<1, 1>>>({{3, 4}, 2}, output<int>("y", 1));
}

STOPS(unguarded_load_with_a_guarded_use, "memory: read 4 bytes past the end of x") {
  const float* x = counting<float>("x", 3);
  float* y = output<float>("y", 3);
  launch(1, 4, [=] __device__() {
    const float value = x[threadIdx.x];
    if (threadIdx.x < 3) y[threadIdx.x] = value;
  });
}

STOPS(unset_shared,
      "memory: a value read from unset shared memory reached y.*at .*neighbour\\[0\\]") {
  store_in_shared<<<1, 1>>>(0, false, output<float>("y", 1));
}

STOPS(unset_shared_in_a_maximum, "memory: .*unset shared.*at .*fmaxf.*other \\*y = best") {
  float* y = output<float>("y", 1);
  launch(1, 3, [=] __device__() {
    __shared__ float values[4];
    values[threadIdx.x] = threadIdx.x;
    __syncthreads();
    if (threadIdx.x != 0) return;
    float best = 0;
    for (const float& value : values) best = fmaxf(best, value);
    *y = best;
  });
}

STOPS(accumulates_into_an_unset_output, "memory: a value read from unset global memory reached y") {
  float* y = output<float>("y", 1);
  launch(1, 4, [=] __device__() { atomicAdd(y, 1); });
}

STOPS(unset_workspace_of_an_earlier_launch, "memory: .*unset global memory reached y") {
  float* work = nullptr;
  cudaMalloc(&work, 2 * sizeof(float));
  copy_one<<<1, 1>>>(work, work + 1);
  copy_one<<<1, 1>>>(work + 1, output<float>("y", 1));
}

CORRECT(unset_values_that_are_discarded) {
  float* y = output<float>("y", 8);
  launch(1, 8, [=] __device__() {
    __shared__ float values[8];
    if (threadIdx.x < 5) values[threadIdx.x] = 2;
    __syncthreads();
    const float doubled = 2 * values[threadIdx.x];
    y[threadIdx.x] = doubled;
    __syncthreads();
    y[threadIdx.x] = threadIdx.x < 5 ? doubled : 0;
  });
  CHECK(holds(y, 8, [](int index) { return index < 5 ? 4 : 0; }));
}

// NaN would lose the comparison, and never be seen.
CORRECT(unset_floats_vary_with_the_schedule) {
  launch(1, 1, [] __device__() {
    __shared__ float unset;
    printf("%c", unset > 1 ? '+' : unset < -1 ? '-' : 'n');
  });
}

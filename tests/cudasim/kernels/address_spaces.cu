// What each kind of memory allows, and what the runtime API does at its edges.

#include "scenario.cuh"

namespace {

__constant__ int constants[4];

STOPS(atomic_on_a_local, "memory: an atomic operation on local memory.*at atomicAdd") {
  int* y = output<int>("y", 1);
  launch(1, 1, [=] __device__() {
    int count = 0;
    atomicAdd(&count, 1);
    *y = count;
  });
}

STOPS(local_of_another_thread, "memory: read another thread's local memory") {
  int* y = output<int>("y", 2);
  launch(1, 2, [=] __device__() {
    __shared__ int* places[2];
    int own = threadIdx.x;
    places[threadIdx.x] = &own;
    __syncthreads();
    y[threadIdx.x] = *places[1 - threadIdx.x];
    __syncthreads();
  });
}

STOPS(store_to_a_constant, "memory: wrote to __constant__ constants") {
  launch(1, 1, [] __device__() { static_cast<int*>(constants)[threadIdx.x] = 1; });
}

CORRECT(the_heap_has_its_limit) {
  constexpr std::size_t bytes = std::size_t{16} << 20;
  bool* fits = output<bool>("fits", 1);
  const auto try_to_allocate = [=] __device__() {
    void* volatile block = malloc(bytes);
    *fits = block != nullptr;
    free(block);
  };
  launch(1, 1, try_to_allocate);
  CHECK(!fetch(fits));
  cudaDeviceSetLimit(cudaLimitMallocHeapSize, 2 * bytes);
  launch(1, 1, try_to_allocate);
  CHECK(fetch(fits));
  cudaDeviceSetLimit(cudaLimitMallocHeapSize, bytes / 2);
}

CORRECT(the_heap_holds_thousands_of_blocks) {
  int** blocks = output<int*>("blocks", 2048);
  int* y = output<int>("y", 2048);
  launch(8, 256, [=] __device__() {
    blocks[global_index()] = static_cast<int*>(malloc(sizeof(int)));
    *blocks[global_index()] = global_index();
  });
  launch(8, 256, [=] __device__() {
    y[global_index()] = *blocks[global_index()];
    free(blocks[global_index()]);
  });
  CHECK(holds(y, 2048, [](int index) { return index; }));
}

CORRECT(an_atomic_sum_flushes_in_global_memory_only) {
  float* y = zeros<float>("y", 2);
  launch(1, 1, [=] __device__() {
    __shared__ float sum;
    sum = 0;
    atomicAdd(&sum, 1e-40F);
    atomicAdd(y, 1e-40F);
    y[1] = sum;
  });
  CHECK(fetch(y) == 0 && fetch(y, 1) == 1e-40F);
}

CORRECT(no_managed_block_is_empty) {
  void* block = nullptr;
  CHECK(cudaMallocManaged(&block, 0) == cudaErrorInvalidValue);
}

__global__ void store_one(int* y) { *y = 1; }

STOPS(launch_in_a_destroyed_stream,
      "launch: a kernel used a stream that was destroyed.*at store_one") {
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  cudaStreamDestroy(stream);
  store_one<<<1, 1, 0, stream>>>(output<int>("y", 1));
}

CORRECT(a_refused_launch_is_replaced) {
  int* y = output<int>("y", 1);
  store_one<<<1, 1, 100 << 10>>>(y);
  if (cudaGetLastError() != cudaSuccess) store_one<<<1, 1>>>(y);
  CHECK(fetch(y) == 1);
}

STOPS(a_refused_launch_is_not_noticed, "launch: launched with .*at store_one<<<1, 1, 100") {
  int* y = output<int>("y", 1);
  store_one<<<1, 1, 100 << 10>>>(y);
  store_one<<<1, 1>>>(y);
}

}  // namespace

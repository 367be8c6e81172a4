// Launches, their parameters and limits, and the host's side of the runtime API.

#include <cstdio>

#include "scenario.cuh"

// memory.cu has its own kernel and variable of these names.
static __device__ int file_number = 1;
static __global__ void which_file(int* y) { *y = file_number; }

CORRECT(static_kernel_of_the_first_file) {
  int* y = output<int>("y", 1);
  which_file<<<1, 1>>>(y);
  CHECK(fetch(y) == 1);
}

CORRECT(three_dimensions) {
  constexpr int count = 2 * 3 * 4 * 5 * 3 * 7;
  int* y = output<int>("y", count);
  launch({2, 3, 4}, {5, 3, 7}, [=] __device__() {
    const dim3 size = blockDim;
    const int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    const int index =
        ((block * size.z + threadIdx.z) * size.y + threadIdx.y) * size.x + threadIdx.x;
    y[index] = index + gridDim.z;
  });
  CHECK(holds(y, count, [](int index) { return index + 4; }));
}

struct Parameters {
  char offset;
  double scale;
  int table[3];
};

template <class T, int Factor>
__global__ void apply(T* y, Parameters parameters, bool negate, short extra, float4 vector) {
  parameters.table[0] += threadIdx.x;  // Each thread has its own copy.
  const T value = parameters.table[threadIdx.x] * parameters.scale * Factor + parameters.offset;
  y[threadIdx.x] = (negate ? -value : value) + extra + vector.w;
}

CORRECT(templates_and_parameters) {
  double* y = output<double>("y", 3);
  apply<double, FLAG_FROM_USER><<<1, 3>>>(y, {1, 0.5, {2, 4, 6}}, true, -2, {0, 0, 0, 100});
  CHECK(holds(y, 3, [](int index) { return -((index + 1) * 7 + 1) + 98; }));
}

__device__ int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
__device__ __noinline__ void add_to(int* target, const int* amount) { *target += *amount; }

CORRECT(recursion_and_function_pointers) {
  int* y = counting<int>("y", 5);
  launch(1, 5, [=] __device__() {
    void (*volatile function)(int*, const int*) = add_to;
    const int local = factorial(y[threadIdx.x]);
    function(&y[threadIdx.x], &local);
  });
  CHECK(fetch(y, 4) == 125);
}

CORRECT(prints_its_order) {
  launch(3, 33, [] __device__() {
    if (threadIdx.x % 32 == 0 || threadIdx.x == 1) printf("%d.%d ", blockIdx.x, threadIdx.x);
  });
}

CORRECT(prints_every_type) {
  launch(1, 1, [] __device__() {
    assert(printf("%d %c %lld %.2f [%*s] %x 100%%\n", -3, 'x', 5000000000LL, 2.5F, 6, "text",
                  255) == 7);
  });
}

CORRECT(a_million_threads) {
  int* y = zeros<int>("y", 1);
  launch(4096, 256, [=] __device__() {
    if (__syncthreads_count(1) == threadIdx.x + 1) atomicAdd(y, 256);
  });
  CHECK(fetch(y) == 1 << 20);
}

static __global__ void idle() {}
static __global__ void __launch_bounds__(64) bounded() {}
static __global__ void with_static_shared(int* y) {
  __shared__ int tile[1024];
  tile[0] = 1;
  *y = tile[0];
}

CORRECT(launches_at_the_limits) {
  idle<<<dim3(1, 65535), 1>>>();
  idle<<<1, dim3(4, 4, 64), size_t{48} * 1024>>>();
  bounded<<<1, 64>>>();
  CHECK(cudaGetLastError() == cudaSuccess);
}

STOPS(empty_grid, "launch: launched an empty grid \\(0, 1, 1\\).*at .*<<<0, 32>>>") {
  idle<<<0, 32>>>();
}
STOPS(empty_block, "launch: launched an empty block") { idle<<<1, dim3(4, 0)>>>(); }
STOPS(grid_too_tall, "launch: .*limit on y is 65535") { idle<<<dim3(1, 65536), 1>>>(); }
STOPS(block_too_deep, "launch: .*limit on z is 64") { idle<<<1, dim3(1, 1, 65)>>>(); }
STOPS(block_too_large, "launch: .*1056 threads") { idle<<<1, dim3(33, 32)>>>(); }
STOPS(past_launch_bounds, "launch: .*65 threads, and the limit is 64") { bounded<<<1, 65>>>(); }

STOPS(too_much_shared, "launch: .*4096 bytes of static and 45057 of dynamic") {
  with_static_shared<<<1, 1, 44 * 1024 + 1>>>(output<int>("y", 1));
}

static __global__ void fill_last_shared_byte(int bytes, char* y) {
  extern __shared__ char dynamic[];
  dynamic[bytes - 1] = 3;
  *y = dynamic[bytes - 1];
}

CORRECT(opts_in_to_more_shared) {
  constexpr int bytes = 163 * 1024;
  constexpr auto attribute = cudaFuncAttributeMaxDynamicSharedMemorySize;
  CHECK(cudaFuncSetAttribute(fill_last_shared_byte, attribute, bytes + 1) == cudaErrorInvalidValue);
  CHECK(cudaGetLastError() == cudaErrorInvalidValue);
  CHECK(cudaGetLastError() == cudaSuccess);
  CHECK(cudaFuncSetAttribute(fill_last_shared_byte, attribute, bytes) == cudaSuccess);
  char* y = output<char>("y", 1);
  const cudaLaunchConfig_t config = {.gridDim = 1, .blockDim = 1, .dynamicSmemBytes = bytes};
  cudaLaunchKernelEx(&config, fill_last_shared_byte, bytes, y);
  CHECK(fetch(y) == 3);
}

CORRECT(streams_events_and_properties) {
  cudaDeviceProp device;
  int lanes = 0;
  int grid = 0;
  int block = 0;
  cudaGetDeviceProperties(&device, 0);
  cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, 0);
  cudaOccupancyMaxPotentialBlockSize(&grid, &block, bounded);
  CHECK(device.major == 8 && device.maxGridSize[1] == 65535 && lanes == 32 && block == 64);
  CHECK(cudaSetDevice(1) == cudaErrorInvalidDevice);

  cudaStream_t stream;
  cudaEvent_t event;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaEventCreate(&event);
  int* y = output<int>("y", 1);
  which_file<<<1, 1, 0, stream>>>(y);
  cudaEventRecord(event, stream);
  CHECK(cudaEventSynchronize(event) == cudaSuccess && fetch(y) == 1);
  cudaEventDestroy(event);
  cudaStreamDestroy(stream);
}

STOPS(
    device_assert,
    "crash: device assertion `threadIdx.x != 5` failed \\| block \\(0, 0, 0\\), thread \\(5, 0, 0\\) \\| at .*assert") {
  launch(1, 8, [] __device__() { assert(threadIdx.x != 5); });
}

STOPS(trap, "crash: the kernel trapped") {
  launch(1, 1, [] __device__() { __trap(); });
}

STOPS(signed_overflow, "launches.cu.*signed integer overflow") {
  int* y = counting<int>("y", 2);
  launch(1, 1, [=] __device__() { y[0] = y[1] * 0x40000000; });
}

STOPS(shift_too_far, "shift exponent 32") {
  int* y = counting<int>("y", 32);
  launch(1, 1, [=] __device__() { y[0] = 1 << y[31]; });
}

STOPS(division_by_zero, "division by zero") {
  int* y = zeros<int>("y", 1);
  launch(1, 1, [=] __device__() { y[0] = 1 / y[0]; });
}

// memory.cu defines these.
extern __device__ int shared_between_files;
__device__ float4 scaled_in_another_file(float4 vector, const int* factor);

CORRECT(device_code_of_another_file) {
  int* y = counting<int>("y", 1);
  launch(1, 1, [=] __device__() {
    *y = scaled_in_another_file({1, 2, 3, 4}, y).z + shared_between_files;
  });
  CHECK(fetch(y) == 3 * 5 + 5);
}

__device__ int defined_nowhere();

static __global__ void uses_missing_feature(int which, int* y) {
  *y = 0;
  if (which == 1) asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(*y));
  if (which == 2) *y = defined_nowhere();
  if (which == 3) *y = tex1Dfetch<int>(0, 0);
}

CORRECT(missing_features_matter_only_when_reached) {
  int* y = output<int>("y", 1);
  uses_missing_feature<<<1, 1>>>(0, y);
  CHECK(fetch(y) == 0);
}

STOPS(missing_instruction, "missing: the PTX instruction movmatrix.*at if \\(which == 1") {
  uses_missing_feature<<<1, 1>>>(1, output<int>("y", 1));
}

STOPS(missing_function, "missing: .*defined_nowhere.*at if \\(which == 2") {
  uses_missing_feature<<<1, 1>>>(2, output<int>("y", 1));
}

STOPS(missing_texture, "missing: textures.*at if \\(which == 3") {
  uses_missing_feature<<<1, 1>>>(3, output<int>("y", 1));
}

STOPS(missing_api, "missing: cudaGraphCreate.*at cudaGraphCreate") {
  cudaGraph_t graph;
  cudaGraphCreate(&graph, 0);
}

// A file may have its own.
int main() {}

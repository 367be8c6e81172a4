// Races, each beside the correct kernels that look most like it.

#include "scenario.cuh"

enum class Sync : unsigned char { none, block, warp, half_warp };

// Each thread reads what the thread `distance` away has written.
static __global__ void pass_along(Sync sync, int distance, int* y) {
  __shared__ int tile[64];
  tile[threadIdx.x] = threadIdx.x;
  if (sync == Sync::block) __syncthreads();
  if (sync == Sync::warp) __syncwarp();
  if (sync == Sync::half_warp) __syncwarp(0xffffU << (threadIdx.x & 16));
  y[threadIdx.x] = tile[threadIdx.x ^ distance];
}

static bool passes_along(Sync sync, int distance) {
  int* y = output<int>("y", 64);
  pass_along<<<1, 64>>>(sync, distance, y);
  return holds(y, 64, [=](int index) { return index ^ distance; });
}

CORRECT(each_sync_within_its_reach) {
  CHECK(passes_along(Sync::block, 32) && passes_along(Sync::warp, 16));
  CHECK(passes_along(Sync::half_warp, 8) && passes_along(Sync::none, 0));
}

STOPS(missing_barrier,
      "race: wrote byte 4 of shared tile, which block \\(0, 0, 0\\), thread \\(0, 0, 0\\) read.*"
      "thread \\(1, 0, 0\\) \\| at tile\\[threadIdx.x\\] = .*other y\\[threadIdx.x\\] = tile") {
  passes_along(Sync::none, 1);
}

STOPS(syncwarp_between_warps, "race: .*shared tile") { passes_along(Sync::warp, 32); }
STOPS(syncwarp_of_other_lanes, "race: .*shared tile") { passes_along(Sync::half_warp, 16); }

STOPS(blocks_store_to_one_place, "race: wrote byte 0 of y, which block \\(0, 0, 0\\).* wrote") {
  int* y = output<int>("y", 1);
  launch(2, 1, [=] __device__() { *y = blockIdx.x; });
}

CORRECT(stores_that_the_case_lets_race) {
  allow_racing_stores();
  int* y = output<int>("y", 1);
  launch(2, 1, [=] __device__() { *y = blockIdx.x + 1; });
  CHECK(fetch(y) > 0);
}

CORRECT(stores_of_the_same_value) {
  int* y = output<int>("y", 1);
  launch(2, 64, [=] __device__() {
    __shared__ int scale;
    scale = 3;
    __syncwarp();
    *y = scale;
  });
  CHECK(fetch(y) == 3);
}

// Threads past the end load the last element, while its owner changes it.
static __global__ void double_in_place(int* y, int count, int guard) {
  int values[2];
#pragma unroll
  for (int part = 0; part < 2; ++part) values[part] = y[min(count - 1, threadIdx.x + 8 * part)];
#pragma unroll
  for (int part = 0; part < 2; ++part) {
    if (threadIdx.x + 8 * part < guard) y[threadIdx.x + 8 * part] = 2 * values[part];
  }
}

CORRECT(racing_reads_that_are_discarded) {
  int* y = counting<int>("y", 16);
  double_in_place<<<1, 8>>>(y, 11, 11);
  launch(1, 4, [=] __device__() {
    const int first = y[0];
    y[threadIdx.x] = threadIdx.x == 0 ? first : 0;
    if (threadIdx.x == 0) y[0] += 1;
  });
  CHECK(fetch(y, 0) == 3 && fetch(y, 10) == 22);
}

STOPS(racing_read_that_is_used, "race: read byte 40 of y.*at .*values\\[part\\] = y") {
  double_in_place<<<1, 8>>>(counting<int>("y", 16), 11, 12);
}

CORRECT(race_allowed_by_a_comment) {
  int* y = output<int>("y", 1);
  launch(1, 8, [=] __device__() {
    *y = threadIdx.x + 1;  // shapefuzz: allow-race
  });
  CHECK(fetch(y) > 0);
}

CORRECT(neighbouring_bytes) {
  char* y = zeros<char>("y", 64);
  launch(1, 64, [=] __device__() {
    if (threadIdx.x < 4) reinterpret_cast<int4*>(y)[threadIdx.x] = {1, 1, 1, 1};
    __syncthreads();
    y[threadIdx.x] = threadIdx.x;
  });
  CHECK(holds(y, 64, [](int index) { return index; }));
}

STOPS(byte_within_a_vector, "race: wrote byte 13 of y") {
  char* y = zeros<char>("y", 16);
  launch(1, 2, [=] __device__() {
    if (threadIdx.x == 0) *reinterpret_cast<int4*>(y) = {1, 1, 1, 1};
    if (threadIdx.x == 1) y[13] = 2;
  });
}

STOPS(plain_read_of_an_atomic_total, "race: .*shared total") {
  int* y = output<int>("y", 64);
  launch(1, 64, [=] __device__() {
    __shared__ int total;
    if (threadIdx.x == 0) total = 0;
    __syncthreads();
    atomicAdd(&total, 1);
    y[threadIdx.x] = total;
  });
}

CORRECT(compare_and_swap_loop) {
  int* y = counting<int>("y", 1);
  launch(2, 5, [=] __device__() {
    int old = *y;
    for (int assumed = ~old; assumed != old;) {
      assumed = old;
      old = atomicCAS(y, assumed, assumed * 2);
    }
  });
  CHECK(fetch(y) == 1024);
}

STOPS(volatile_in_place_of_syncwarp, "race: .*shared tile") {
  launch(1, 32, [] __device__() {
    __shared__ volatile int tile[33];
    tile[threadIdx.x] = 1;
    __syncwarp();
    if (threadIdx.x < 31) tile[threadIdx.x] = tile[threadIdx.x] + tile[threadIdx.x + 1];
  });
}

// The programming guide's example of __threadfence: the last block adds up the others' results.
static __global__ void last_block_totals(bool fence, int* partial, unsigned* done, int* y) {
  __shared__ bool is_last;
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = blockIdx.x + 1;
    if (fence) __threadfence();
    is_last = atomicInc(done, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (is_last) atomicAdd(y, partial[threadIdx.x]);
  if (is_last && threadIdx.x == 1) *done = 0;
}

static int total_of_blocks(bool fence) {
  int* y = zeros<int>("y", 1);
  last_block_totals<<<4, 4>>>(fence, output<int>("partial", 4), zeros<unsigned>("done", 1), y);
  return fetch(y);
}

CORRECT(fence_and_counter) { CHECK(total_of_blocks(true) == 10); }
STOPS(counter_without_a_fence, "race: read byte 0 of partial") { total_of_blocks(false); }

CORRECT(spin_lock) {
  int* lock = zeros<int>("lock", 1);
  int* y = zeros<int>("y", 1);
  launch(3, 40, [=] __device__() {
    while (atomicCAS(lock, 0, 1) != 0) __nanosleep(10);
    for (int turn = 0; turn < 40; ++turn) atomicAdd(lock, 0);  // Lets others find it taken.
    __threadfence();
    *y += 1;
    __threadfence();
    atomicExch(lock, 0);
  });
  CHECK(fetch(y) == 120);
}

// Block 1 resets the counter while block 0 may not yet have seen it full.
STOPS(counter_reset_early, "hang: it waits in a loop .* at .*while") {
  int* arrived = zeros<int>("arrived", 1);
  launch(2, 2, [=] __device__() {
    if (threadIdx.x == 0) {
      atomicAdd(arrived, 1);
      while (*static_cast<volatile int*>(arrived) < 2) {
      }
    }
    __syncthreads();
    if (blockIdx.x == 1 && threadIdx.x == 0) atomicExch(arrived, 0);
  });
}

CORRECT(a_long_wait_that_gives_up) {
  volatile int* never = zeros<int>("never", 1);
  launch(2, 1, [=] __device__() {
    for (int tries = 0; tries < 100'000 && *never == 0;) ++tries;
  });
}

CORRECT(each_block_waits_for_the_one_before) {
  constexpr int blocks = 300;
  volatile int* ready = zeros<int>("ready", blocks);
  int* y = output<int>("y", blocks);
  launch(blocks, 2, [=] __device__() {
    __shared__ int own;
    const int block = blockIdx.x;
    if (threadIdx.x == 1) own = block;
    __syncthreads();
    if (threadIdx.x == 1) return;
    while (block > 0 && ready[block - 1] == 0) {
    }
    y[block] = own + (block > 0 ? y[block - 1] : 0);
    __threadfence();
    ready[block] = 1;
  });
  CHECK(fetch(y, blocks - 1) == blocks * (blocks - 1) / 2);
}

CORRECT(all_blocks_wait_for_each_other) {
  int* arrived = zeros<int>("arrived", 1);
  launch(8, 64, [=] __device__() {
    if (threadIdx.x == 0) atomicAdd(arrived, 1);
    while (!__syncthreads_and(atomicAdd(arrived, 0) == 8)) {
    }
  });
  CHECK(fetch(arrived) == 8);
}

enum class Readers : unsigned char { one_warp, both_warps };

// Every reader but the first repeats the read with no call of the hook.
static __global__ void overwrite_after_reads(Readers readers, bool has_barrier, int* y) {
  __shared__ int value;
  if (threadIdx.x == 0) value = 1;
  __syncthreads();
  if (readers == Readers::both_warps || threadIdx.x < 32) y[threadIdx.x] = value;
  if (has_barrier) __syncthreads();
  __syncwarp();
  if (threadIdx.x == 0) value = 2;
  __syncthreads();
  if (threadIdx.x < 32) y[threadIdx.x] += value;
}

CORRECT(repeated_reads_and_then_a_write) {
  int* y = output<int>("y", 32);
  overwrite_after_reads<<<1, 64>>>(Readers::one_warp, false, y);
  CHECK(holds(y, 32, [](int) { return 3; }));
  overwrite_after_reads<<<1, 64>>>(Readers::both_warps, true, output<int>("z", 64));
}

STOPS(write_after_repeated_reads, "race: .*shared value") {
  overwrite_after_reads<<<1, 64>>>(Readers::both_warps, false, output<int>("y", 64));
}

// The first reader is also the writer, so only a read that was repeated can race with it.
STOPS(first_reader_overwrites,
      "race: wrote byte 0 of shared value, which .*thread \\(31, 0, 0\\) read") {
  int* y = output<int>("y", 32);
  launch(1, 32, [=] __device__() {
    __shared__ int value;
    if (threadIdx.x == 0) value = 1;
    __syncthreads();
    y[threadIdx.x] = value;
    __nanosleep(1);
    if (threadIdx.x == 0) value = 2;
  });
}

CORRECT(a_thread_reads_its_own_write_after_a_repeated_read) {
  int* y = output<int>("y", 1);
  launch(1, 1, [=] __device__() {
    __shared__ int values[2];
    values[0] = values[1] = 1;
    __syncthreads();
    int sum = 0;
    for (int turn = 0; turn < 4; ++turn) sum += values[turn % 2]++;
    *y = sum;
  });
  CHECK(fetch(y) == 6);
}

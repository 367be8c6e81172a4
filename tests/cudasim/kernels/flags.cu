// Blocks that meet through flags and through the grid's barrier.

#include <cooperative_groups.h>

#include <cuda/atomic>

#include "scenario.cuh"

namespace {

enum class Signal : unsigned char {
  right,
  other_flag,
  block_fence,
  store_after_fence,
  block_scope_release
};

// Block 0 hands a number to block 1. It also sets another flag first, which says nothing of that.
__global__ void hand_to_a_block(Signal form, volatile int* flags, int* y) {
  if (blockIdx.x == 1) {
    while (flags[form == Signal::other_flag ? 1 : 0] == 0) {
    }
    y[0] = y[1];
    return;
  }
  flags[1] = 1;
  if (form != Signal::store_after_fence) y[1] = 5;
  if (form == Signal::block_scope_release) {
    cuda::atomic_ref<int, cuda::thread_scope_block>(const_cast<int&>(flags[0]))
        .store(1, cuda::memory_order_release);
    return;
  }
  form == Signal::block_fence ? __threadfence_block() : __threadfence();
  if (form == Signal::store_after_fence) y[1] = 5;
  flags[0] = 1;
}

int handed(Signal form) {
  int* y = output<int>("y", 2);
  hand_to_a_block<<<2, 1>>>(form, zeros<int>("flags", 2), y);
  return fetch(y);
}

int counted(int blocks) {
  int* y = zeros<int>("y", 1);
  launch(blocks, 32, [=] __device__() { atomicAdd_block(y, 1); });
  return fetch(y);
}

enum class Meeting : unsigned char { right, no_barrier, one_block_skips };

__global__ void rotate_in_the_grid(Meeting form, int* scratch, int* y) {
  scratch[global_index()] = global_index();
  if (form == Meeting::one_block_skips && blockIdx.x == 2) return;
  if (form != Meeting::no_barrier) cooperative_groups::this_grid().sync();
  y[global_index()] = scratch[(global_index() + blockDim.x) % (gridDim.x * blockDim.x)];
}

bool rotates(Meeting form, int blocks = 6) {
  const int count = 40 * blocks;
  int* scratch = output<int>("scratch", count);
  int* y = output<int>("y", count);
  void* arguments[] = {&form, static_cast<void*>(&scratch), static_cast<void*>(&y)};
  cudaLaunchCooperativeKernel(rotate_in_the_grid, blocks, 40, arguments);
  return holds(y, count, [=](int index) { return (index + 40) % count; });
}

}  // namespace

CORRECT(flag_after_a_fence) { CHECK(handed(Signal::right) == 5); }
STOPS(waits_for_another_flag, "race: read byte 4 of y") { handed(Signal::other_flag); }
STOPS(fence_of_the_block_alone, "race: read byte 4 of y") { handed(Signal::block_fence); }
STOPS(store_after_the_fence, "race: read byte 4 of y") { handed(Signal::store_after_fence); }
STOPS(release_to_the_block_alone, "race: .*flags.* scope of one") {
  handed(Signal::block_scope_release);
}

CORRECT(block_atomics_in_one_block) { CHECK(counted(1) == 32); }
STOPS(block_atomics_in_two_blocks, "race: .*the scope of one of these atomic operations") {
  counted(2);
}

CORRECT(flag_passed_on_by_a_third_block) {
  volatile int* flags = zeros<int>("flags", 3);
  int* y = output<int>("y", 2);
  launch(3, 1, [=] __device__() {
    if (blockIdx.x == 0) y[1] = 5;
    while (blockIdx.x > 0 && flags[blockIdx.x - 1] == 0) {
    }
    if (blockIdx.x == 2) y[0] = y[1];
    __threadfence();
    flags[blockIdx.x] = 1;
  });
  CHECK(fetch(y) == 5);
}

STOPS(each_block_takes_its_own_lock, "race: .* of y") {
  int* locks = zeros<int>("locks", 2);
  int* y = zeros<int>("y", 1);
  launch(2, 1, [=] __device__() {
    while (atomicCAS(&locks[blockIdx.x], 0, 1) != 0) {
    }
    __threadfence();
    *y += 1;
    __threadfence();
    atomicExch(&locks[blockIdx.x], 0);
  });
}

// A counter that this many blocks add to remembers them only roughly.
CORRECT(last_of_many_blocks) {
  constexpr int blocks = 1000;
  int* partial = output<int>("partial", blocks);
  int* done = zeros<int>("done", 1);
  int* y = zeros<int>("y", 1);
  launch(blocks, 1, [=] __device__() {
    partial[blockIdx.x] = 1;
    __threadfence();
    if (atomicAdd(done, 1) != blocks - 1) return;
    for (int block = 0; block < blocks; ++block) *y += partial[block];
  });
  CHECK(fetch(y) == blocks);
}

CORRECT(grid_barrier) { CHECK(rotates(Meeting::right)); }
STOPS(grid_barrier_left_out, "race: .* of scratch") { rotates(Meeting::no_barrier); }
STOPS(grid_barrier_that_a_block_skips, "race: deadlock: thread 0 waits at the grid's barrier") {
  rotates(Meeting::one_block_skips);
}
STOPS(cooperative_launch_too_large, "launch: launched 200 blocks cooperatively") {
  rotates(Meeting::right, 200);
}
STOPS(grid_barrier_in_a_plain_launch, "crash: .*it needs a cooperative launch") {
  rotate_in_the_grid<<<2, 1>>>(Meeting::right, output<int>("scratch", 2), output<int>("y", 2));
}

// cp.async, cuda::pipeline and mbarriers: a correct pipeline of each, and the ways to break it.

#include <cooperative_groups.h>
#include <cuda_pipeline.h>

#include <cuda/pipeline>

#include "mbarrier.cuh"
#include "scenario.cuh"

namespace {

constexpr int tiles = 5;

// Every kernel here reverses each tile of 32 or 64 numbers.
bool reverses(int width, auto start) {
  int* y = output<int>("y", tiles * width);
  start(counting<int>("x", tiles * width), y);
  return holds(y, tiles * width, [=](int index) { return (index ^ (width - 1)) + 1; });
}

enum class Groups : unsigned char {
  right,
  no_commit,
  waits_too_little,
  no_barrier_after_wait,
  no_barrier_before_copy
};

__global__ void with_groups(Groups form, const int* x, int* y) {
  __shared__ int staged[2][64];
  const int thread = threadIdx.x;
  for (int tile = 0; tile <= tiles; ++tile) {
    if (tile < tiles) __pipeline_memcpy_async(&staged[tile % 2][thread], &x[64 * tile + thread], 4);
    if (form != Groups::no_commit) __pipeline_commit();
    if (tile == 0) continue;
    __pipeline_wait_prior(form == Groups::waits_too_little ? 2 : 1);
    if (form != Groups::no_barrier_after_wait) __syncthreads();
    y[64 * (tile - 1) + thread] = staged[(tile - 1) % 2][63 - thread];
    if (form != Groups::no_barrier_before_copy) __syncthreads();
  }
}

bool reverses(Groups form) {
  return reverses(64, [=](const int* x, int* y) { with_groups<<<1, 64>>>(form, x, y); });
}

__global__ void with_a_pipeline(bool waits, const int* x, int* y) {
  using State = cuda::pipeline_shared_state<cuda::thread_scope_block, 2>;
  __shared__ alignas(State) unsigned char state[sizeof(State)];
  __shared__ int staged[2][64];
  const auto block = cooperative_groups::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, reinterpret_cast<State*>(state));
  for (ptrdiff_t tile = 0; tile < tiles; ++tile) {
    pipeline.producer_acquire();
    cuda::memcpy_async(block, staged[tile % 2], x + 64 * tile, sizeof staged[0], pipeline);
    pipeline.producer_commit();
    if (waits) pipeline.consumer_wait();
    y[64 * tile + threadIdx.x] = staged[tile % 2][63 - threadIdx.x];
    pipeline.consumer_release();
  }
}

enum class Ring : unsigned char {
  right,
  stale_parity,
  no_wait_for_room,
  tests_once,
  untracked_copies,
  expects_too_many,
  no_barrier_after_init
};

// The second warp fills a ring of two stages, and the first empties it.
__global__ void with_a_ring(Ring form, const int* x, int* y) {
  __shared__ Mbarrier full[2], empty[2];
  __shared__ int staged[2][32];
  const int lane = threadIdx.x % 32;
  if (threadIdx.x < 2) {
    full[lane].init(form == Ring::expects_too_many ? 33 : 32);
    empty[lane].init(32);
  }
  if (form != Ring::no_barrier_after_init) __syncthreads();
  for (int tile = 0; tile < tiles; ++tile) {
    const int stage = tile % 2, parity = tile / 2 % 2;
    if (threadIdx.x >= 32) {
      if (form != Ring::no_wait_for_room) empty[stage].wait(parity ^ 1);
      __pipeline_memcpy_async(&staged[stage][lane], &x[32 * tile + lane], 4);
      if (form != Ring::untracked_copies)
        asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" ::"r"(full[stage].address())
                     : "memory");
      full[stage].arrive();
    } else {
      if (form == Ring::tests_once) {
        full[stage].test(parity);
      } else {
        full[stage].wait(form == Ring::stale_parity ? 0 : parity);
      }
      y[32 * tile + lane] = staged[stage][31 - lane];
      empty[stage].arrive();
    }
  }
}

bool reverses(Ring form) {
  return reverses(32, [=](const int* x, int* y) { with_a_ring<<<1, 64>>>(form, x, y); });
}

}  // namespace

CORRECT(copies_in_groups) { CHECK(reverses(Groups::right)); }
STOPS(
    copies_never_committed,
    "race: read .* a cp.async .* needs cp.async.commit_group.*at y\\[64.*other .*__pipeline_memcpy_async") {
  reverses(Groups::no_commit);
}
STOPS(wait_leaves_the_group_pending, "race: read .*staged.* needs a cp.async.wait_group") {
  reverses(Groups::waits_too_little);
}
STOPS(another_threads_copy_without_a_barrier, "race: .*shared staged") {
  reverses(Groups::no_barrier_after_wait);
}
STOPS(copy_into_a_stage_that_is_being_read, "race: .*shared staged") {
  reverses(Groups::no_barrier_before_copy);
}

STOPS(source_changed_during_a_copy, "race: wrote byte 0 of x, which a cp.async .* read") {
  int* x = counting<int>("x", 1);
  launch(1, 1, [=] __device__() {
    __shared__ int staged;
    __pipeline_memcpy_async(&staged, x, 4);
    *x = 7;
  });
}

CORRECT(copies_that_fill_with_zeros) {
  const int* x = counting<int>("x", 2);
  int* y = output<int>("y", 6);
  launch(1, 1, [=] __device__() {
    __shared__ __align__(16) int staged[6];
    __pipeline_memcpy_async(staged, x, 16, 8);
    for (int ignores = 0; ignores < 2; ++ignores) {
      asm volatile(
          "{ .reg .pred p; setp.ne.s32 p, %2, 0; cp.async.ca.shared.global [%0], [%1], 4, p; }" ::
              "r"(shared_address(&staged[4 + ignores])),
          "l"(&x[1 + ignores]), "r"(ignores)
          : "memory");
    }
    asm volatile("cp.async.wait_all;" ::: "memory");
    for (int index = 0; index < 6; ++index) y[index] = staged[index];
  });
  constexpr int expected[] = {1, 2, 0, 0, 2, 0};
  CHECK(holds(y, 6, [&](int index) { return expected[index]; }));
}

CORRECT(pipeline_objects) {
  CHECK(reverses(64, [](const int* x, int* y) { with_a_pipeline<<<1, 64>>>(true, x, y); }));
}
STOPS(pipeline_without_consumer_wait, "race: .*shared staged") {
  reverses(64, [](const int* x, int* y) { with_a_pipeline<<<1, 64>>>(false, x, y); });
}

CORRECT(ring_of_mbarriers) { CHECK(reverses(Ring::right)); }
STOPS(parity_that_never_flips, "race: (deadlock|.*shared staged)") { reverses(Ring::stale_parity); }
STOPS(producer_does_not_wait_for_room, "race: a cp.async wrote .*shared staged") {
  reverses(Ring::no_wait_for_room);
}
STOPS(mbarrier_tested_only_once, "race: .*shared staged") { reverses(Ring::tests_once); }
STOPS(mbarrier_does_not_track_the_copies, "race: read .* a wait on an mbarrier that tracks it") {
  reverses(Ring::untracked_copies);
}
STOPS(
    mbarrier_expects_too_many,
    "race: deadlock: threads 0 to 31 wait for phase 0 of the mbarrier at byte 0 of shared full, which lacks 1 of 33 arrivals; threads 32 to 63 wait for phase 0 of the mbarrier at byte 0 of shared empty") {
  reverses(Ring::expects_too_many);
}
STOPS(mbarrier_used_without_a_barrier_after_init,
      "race: .*(shared (full|empty)|not been initialized)") {
  reverses(Ring::no_barrier_after_init);
}

// The test of an mbarrier may suspend a thread, but not for ever.
CORRECT(failed_test_does_not_block_its_own_signal) {
  launch(1, 2, [] __device__() {
    __shared__ Mbarrier barrier;
    if (threadIdx.x == 0) barrier.init(1);
    __syncwarp();
    if (threadIdx.x == 0) {
      for (int tries = 0; tries < 100; ++tries) assert(!barrier.test(0));
      barrier.arrive();
    }
    barrier.wait(0);
  });
}

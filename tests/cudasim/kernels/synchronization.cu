// Barriers and warp operations, and the ways that threads fail to meet at them.

#include "scenario.cuh"

CORRECT(reduces_with_barriers) {
  const int* x = counting<int>("x", 512);
  int* y = output<int>("y", 2);
  launch(2, 256, [=] __device__() {
    __shared__ int partial[256];
    partial[threadIdx.x] = x[global_index()];
    for (int step = 128; step > 0; step /= 2) {
      __syncthreads();
      if (threadIdx.x < step) partial[threadIdx.x] += partial[threadIdx.x + step];
    }
    if (threadIdx.x == 0) y[blockIdx.x] = partial[0];
  });
  CHECK(fetch(y, 0) == 256 * 257 / 2 && fetch(y, 1) == 256 * 257 / 2 + 256 * 256);
}

CORRECT(barriers_that_vote) {
  launch(2, 70, [] __device__() {
    assert(__syncthreads_count(threadIdx.x & 2) == 34);
    assert(__syncthreads_and(2) && !__syncthreads_and(threadIdx.x != 69));
    assert(__syncthreads_or(threadIdx.x == 40) && !__syncthreads_or(0));
  });
}

CORRECT(threads_may_return_before_a_barrier) {
  int* y = output<int>("y", 64);
  launch(1, 64, [=] __device__() {
    if (threadIdx.x >= 40) {
      y[threadIdx.x] = 40;
      return;
    }
    y[threadIdx.x] = __syncthreads_count(1);
  });
  CHECK(holds(y, 64, [](int /*index*/) { return 40; }));
}

CORRECT(threads_may_exit_in_ptx) {
  launch(1, 8, [] __device__() {
    if (threadIdx.x >= 3) asm volatile("exit;");
    assert(__syncthreads_count(1) == 3);
  });
}

CORRECT(barrier_in_a_uniform_branch) {
  int* y = output<int>("y", 128);
  launch(2, 64, [=] __device__() {
    if (blockIdx.x == 1) __syncthreads();
    y[global_index()] = 1;
  });
  CHECK(fetch(y, 127) == 1);
}

CORRECT(named_barrier_between_two_warps) {
  int* y = output<int>("y", 1);
  launch(1, 96, [=] __device__() {
    __shared__ int message;
    if (threadIdx.x == 32) message = 5;
    if (threadIdx.x / 32 == 1) asm volatile("bar.arrive 1, 64;" ::: "memory");
    if (threadIdx.x / 32 == 0) asm volatile("bar.sync 1, 64;" ::: "memory");
    if (threadIdx.x == 0) *y = message;
  });
  CHECK(fetch(y) == 5);
}

// Two warps meet at one barrier, and the third has another to itself.
STOPS(named_barrier_of_other_warps, "race: .*shared message") {
  int* y = output<int>("y", 1);
  launch(1, 96, [=] __device__() {
    __shared__ int message;
    if (threadIdx.x == 0) message = 5;
    if (threadIdx.x < 64) asm volatile("bar.sync 1, 64;" ::: "memory");
    if (threadIdx.x >= 64) asm volatile("bar.sync 2, 32;" ::: "memory");
    if (threadIdx.x == 64) *y = message;
  });
}

STOPS(store_after_bar_arrive, "race: .*shared message") {
  int* y = output<int>("y", 1);
  launch(1, 96, [=] __device__() {
    __shared__ int message;
    if (threadIdx.x < 32) asm volatile("bar.arrive 1, 64;" ::: "memory");
    if (threadIdx.x == 0) message = 5;
    if (threadIdx.x / 32 == 1) asm volatile("bar.sync 1, 64;" ::: "memory");
    if (threadIdx.x == 32) *y = message;
    __syncthreads();
  });
}

STOPS(two_barriers, "race: divergent barrier.*at .*second.*other .*first") {
  launch(1, 64, [] __device__() {
    if (threadIdx.x < 16) __syncthreads();  // first
    __syncthreads();                        // second
  });
}

STOPS(barrier_in_a_ragged_loop,
      "race: divergent barrier: .*went on without.*at __syncthreads.*other for ") {
  int* y = output<int>("y", 8);
  launch(1, 8, [=] __device__() {
    for (int index = threadIdx.x; index < 12; index += 8) {
      __syncthreads();
    }
    y[threadIdx.x] = 1;
  });
}

STOPS(barrier_in_the_last_statement,
      "race: divergent barrier: .*went on without.*at __syncthreads") {
  int* y = output<int>("y", 8);
  launch(1, 8, [=] __device__() {
    if (threadIdx.x < 5) {
      __syncthreads();
      y[threadIdx.x] = 1;
    }
  });
}

STOPS(barrier_for_the_working_half_of_a_tree, "race: divergent barrier: .*went on without") {
  launch(1, 8, [] __device__() {
    for (int step = blockDim.x / 2; step > 0; step /= 2) {
      if (threadIdx.x < step) __syncthreads();
    }
  });
}

CORRECT(threads_may_return_from_a_loop_of_barriers) {
  int* y = output<int>("y", 1);
  launch(1, 8, [=] __device__() {
    int total = 0;
    for (int step = 4; step > 0; step /= 2) {
      if (threadIdx.x >= step) return;
      total += __syncthreads_count(1);
    }
    *y = total;
  });
  CHECK(fetch(y) == 7);
}

template <int Workers>
__device__ void count_workers(int* y) {
  if (threadIdx.x >= Workers) return;
  *y = __syncthreads_count(1);
}

CORRECT(threads_may_return_from_a_body_that_the_kernel_chooses) {
  int* y = output<int>("y", 1);
  launch(1, 8, [=] __device__() {
    if (blockDim.x > 4) {
      count_workers<5>(y);
    } else {
      count_workers<2>(y);
    }
  });
  CHECK(fetch(y) == 5);
}

CORRECT(divergence_allowed_by_a_comment) {
  int* y = output<int>("y", 1);
  launch(1, 8, [=] __device__() {
    // shapefuzz: allow-race
    if (threadIdx.x < 5) *y = __syncthreads_count(1);
  });
  CHECK(fetch(y) == 5);
}

CORRECT(shuffles) {
  launch(1, 64, [] __device__() {
    const int lane = threadIdx.x % 32;
    assert(__shfl_sync(all_lanes, lane, 37) == 5);
    assert(__shfl_sync(all_lanes, lane, 9, 8) == lane / 8 * 8 + 1);
    assert(__shfl_up_sync(all_lanes, lane, 3, 16) == (lane % 16 < 3 ? lane : lane - 3));
    assert(__shfl_down_sync(all_lanes, lane + 0.5F, 4) == (lane > 27 ? lane : lane + 4) + 0.5F);
    assert(__shfl_xor_sync(all_lanes, lane * 1e100, 5) == (lane ^ 5) * 1e100);
    // A group may read from an earlier group, but not from a later one.
    assert(__shfl_xor_sync(all_lanes, lane, 16, 16) == lane % 16);
  });
}

CORRECT(votes_matches_and_reductions) {
  launch(1, 32, [] __device__() {
    const int lane = threadIdx.x;
    int same = 0;
    assert(__ballot_sync(all_lanes, lane & 2) == 0xcccccccc);
    assert(__all_sync(all_lanes, lane < 32) && !__all_sync(all_lanes, lane));
    assert(__any_sync(all_lanes, lane == 9) && !__uni_sync(all_lanes, lane == 9));
    assert(__match_any_sync(all_lanes, lane / 8) == 0xffU << lane / 8 * 8);
    assert(__match_all_sync(all_lanes, 7, &same) == all_lanes && same);
    assert(__reduce_add_sync(all_lanes, lane) == 496);
    assert(__reduce_min_sync(all_lanes, lane - 4) == -4);
    assert(__reduce_max_sync(all_lanes, lane - 4U) == all_lanes);
    assert(__reduce_or_sync(lane < 4 ? 0xf : ~0xfU, 1U << lane) == (lane < 4 ? 0xf : ~0xfU));
  });
}

CORRECT(active_mask) {
  launch(1, 20, [] __device__() {
    if (threadIdx.x % 2 == 0) assert(__activemask() == 0x55555);
    assert(__activemask() == 0xfffff);
  });
}

// Lane 0's total comes from lanes 0 to 31, whether they exist or not.
static __global__ void warp_total(int first_step, int* y) {
  int total = 1;
  for (int step = first_step; step > 0; step /= 2)
    total += __shfl_down_sync(all_lanes, total, step);
  if (threadIdx.x == 0) *y = total;
}

CORRECT(discards_what_inactive_lanes_gave) {
  int* y = output<int>("y", 1);
  warp_total<<<1, 16>>>(8, y);
  CHECK(fetch(y) == 16);
}

STOPS(uses_what_an_inactive_lane_gave,
      "race: a value shuffled from an inactive lane reached y.*at .*__shfl_down_sync") {
  warp_total<<<1, 20>>>(16, output<int>("y", 1));
}

STOPS(lane_outside_its_mask, "race: the mask 0x0000ffff .*thread \\(16, 0, 0\\)") {
  launch(1, 32, [] __device__() { __syncwarp(0xffff); });
}

STOPS(shuffle_that_lanes_never_reach, "race: deadlock.*at .*__any_sync.*other __syncthreads") {
  launch(1, 32, [] __device__() {
    if (threadIdx.x < 16) __any_sync(all_lanes, 1);
    __syncthreads();
  });
}

STOPS(
    barriers_that_wait_for_each_other,
    "race: deadlock: threads 0 to 31 wait at barrier 0, which has 32 of its 64 threads; threads 32 to 63 wait at barrier 1") {
  launch(1, 64, [] __device__() { asm volatile("bar.sync %0, 64;" ::"r"(threadIdx.x / 32)); });
}

CORRECT(atomics) {
  int* ints = zeros<int>("ints", 8);
  auto* counts = zeros<unsigned>("counts", 2);
  auto* wide = zeros<unsigned long long>("wide", 1);
  double* real = zeros<double>("real", 1);
  launch(2, 32, [=] __device__() {
    const int index = global_index();
    atomicSub(&ints[0], 2);
    atomicMin(&ints[1], -index);
    atomicMax_system(&ints[2], index);
    atomicOr(&ints[3], 1 << index % 8);
    atomicXor(&ints[4], index + 1);
    atomicAdd(&ints[5], atomicExch(&ints[6], 1));
    if (atomicCAS(&ints[7], 0, 1) == 0) atomicAdd(wide, 1ULL << 40);
    atomicInc(&counts[0], 9);
    atomicDec(&counts[1], 9);
    atomicAdd(real, 0.5);
  });
  constexpr int expected[] = {-128, -63, 63, 255, 64, 63, 1, 1};
  CHECK(holds(ints, 8, [&](int index) { return expected[index]; }));
  CHECK(fetch(counts, 0) == 4 && fetch(counts, 1) == 6);
  CHECK(fetch(wide) == 1ULL << 40 && fetch(real) == 32);
}

// The toolkit's own device libraries, unmodified: CUB, cooperative groups and libcu++.

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cuda/atomic>
#include <cuda/barrier>

#include "scenario.cuh"

namespace groups = cooperative_groups;

// The last warp is not whole.
constexpr int threads = 80;

CORRECT(cub_reductions) {
  float* y = output<float>("y", 3);
  launch(1, threads, [=] __device__() {
    using Block = cub::BlockReduce<float, threads>;
    using Warp = cub::WarpReduce<double, 8>;
    __shared__ Block::TempStorage block;
    __shared__ Warp::TempStorage warps[threads / 8];
    const float whole = Block(block).Sum(threadIdx.x);
    __syncthreads();
    const float first_ten = Block(block).Sum(threadIdx.x, 10);
    const double eight = Warp(warps[threadIdx.x / 8]).Sum(threadIdx.x);
    if (threadIdx.x == 0) y[0] = whole;
    if (threadIdx.x == 0) y[1] = first_ten;
    if (threadIdx.x == 8) y[2] = eight;
  });
  CHECK(fetch(y, 0) == 3160 && fetch(y, 1) == 45 && fetch(y, 2) == 92);
}

STOPS(cub_storage_reused_without_a_barrier, "race: .*shared storage.*at .*first.*other .*second") {
  float* y = output<float>("y", 1);
  launch(1, threads, [=] __device__() {
    using Block = cub::BlockReduce<float, threads>;
    __shared__ Block::TempStorage storage;
    const float first = Block(storage).Sum(1);
    const float second = Block(storage).Sum(2);
    if (threadIdx.x == 0) *y = first + second;
  });
}

CORRECT(cub_scan_and_sort) {
  int* sums = output<int>("sums", threads);
  float* sorted = output<float>("sorted", threads);
  launch(1, threads, [=] __device__() {
    using Scan = cub::BlockScan<int, threads>;
    using Sort = cub::BlockRadixSort<float, threads, 1>;
    __shared__ union {
      Scan::TempStorage scan;
      Sort::TempStorage sort;
    } storage;
    Scan(storage.scan).ExclusiveSum(2, sums[threadIdx.x]);
    __syncthreads();
    float keys[] = {threadIdx.x * 7 % threads - 5.F};
    Sort(storage.sort).Sort(keys);
    sorted[threadIdx.x] = keys[0];
  });
  CHECK(holds(sums, threads, [](int index) { return 2 * index; }));
  CHECK(holds(sorted, threads, [](int index) { return index - 5; }));
}

CORRECT(cooperative_groups_in_a_block) {
  const int* x = counting<int>("x", 128);
  int* y = output<int>("y", 128);
  launch(1, 128, [=] __device__() {
    __shared__ int staged[128];
    const groups::thread_block block = groups::this_thread_block();
    groups::memcpy_async(block, staged, x, sizeof(staged));
    groups::wait(block);
    assert(groups::this_grid().thread_rank() == threadIdx.x);
    const auto tile = groups::tiled_partition<16>(block);
    const auto two_warps = groups::tiled_partition<64>(block);
    assert(groups::reduce(tile, 1.F, groups::plus<float>()) == 16);
    assert(groups::inclusive_scan(tile, 1) == tile.thread_rank() + 1);
    y[threadIdx.x] = groups::reduce(two_warps, staged[127 - threadIdx.x], groups::greater<int>());
    if (threadIdx.x % 4 == 1) {
      const groups::coalesced_group active = groups::coalesced_threads();
      assert(active.size() == 8 && active.shfl(threadIdx.x % 32, 2) == 9);
    }
  });
  CHECK(holds(y, 128, [](int index) { return index < 64 ? 128 : 64; }));
}

STOPS(group_barrier_that_some_go_around, "race: divergent barrier.*at .*this_thread_block") {
  launch(1, 8, [] __device__() {
    if (threadIdx.x < 4) groups::this_thread_block().sync();
  });
}

CORRECT(group_barrier_in_both_branches) {
  int* y = output<int>("y", 2);
  launch(1, 2, [=] __device__() {
    if (threadIdx.x == 0) {
      y[0] = 3;
      groups::this_thread_block().sync();
    } else {
      groups::this_thread_block().sync();
      y[1] = y[0];
    }
  });
  CHECK(fetch(y, 1) == 3);
}

static __global__ void hand_over(cuda::memory_order order, int* flag, int* y) {
  const cuda::atomic_ref<int, cuda::thread_scope_device> ready(*flag);
  if (blockIdx.x == 1) {
    y[1] = 5;
    ready.store(1, order);
    return;
  }
  while (ready.load(cuda::memory_order_acquire) == 0) {
  }
  y[0] = y[1];
}

CORRECT(release_and_acquire) {
  int* y = output<int>("y", 2);
  hand_over<<<2, 1>>>(cuda::memory_order_release, zeros<int>("flag", 1), y);
  CHECK(fetch(y) == 5);
}

STOPS(relaxed_in_place_of_release, "race: read byte 4 of y") {
  hand_over<<<2, 1>>>(cuda::memory_order_relaxed, zeros<int>("flag", 1), output<int>("y", 2));
}

static __global__ void stage_through_a_barrier(bool waits, const int* x, int* y) {
  using Barrier = cuda::barrier<cuda::thread_scope_block>;
  __shared__ unsigned long long storage;
  Barrier& barrier = *reinterpret_cast<Barrier*>(&storage);
  __shared__ int staged[64];
  const groups::thread_block block = groups::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, block.size());
  block.sync();
  for (ptrdiff_t round = 0; round < 3; ++round) {
    cuda::memcpy_async(block, staged, x + 64 * round, sizeof(staged), barrier);
    if (waits) barrier.arrive_and_wait();
    y[64 * round + threadIdx.x] = staged[63 - threadIdx.x];
    barrier.arrive_and_wait();
  }
}

CORRECT(barrier_objects) {
  int* y = output<int>("y", 192);
  stage_through_a_barrier<<<1, 64>>>(true, counting<int>("x", 192), y);
  CHECK(holds(y, 192, [](int index) { return (index ^ 63) + 1; }));
}

STOPS(barrier_object_not_waited_for, "race: .*shared staged") {
  stage_through_a_barrier<<<1, 64>>>(false, counting<int>("x", 192), output<int>("y", 192));
}

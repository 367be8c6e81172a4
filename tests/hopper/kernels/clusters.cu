// Clusters, and their distributed shared memory.

#include "hopper.cuh"

namespace {

__device__ unsigned rank_in_cluster() {
  unsigned rank = 0;
  asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
  return rank;
}

__device__ unsigned address_in(unsigned rank, const void* own) {
  unsigned address = shared_address(own);
  asm volatile("mapa.shared::cluster.u32 %0, %0, %1;" : "+r"(address) : "r"(rank));
  return address;
}

__device__ void sync_cluster() {
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

enum class Swap : unsigned char {
  right,
  block_barrier,
  relaxed,
  ends_too_soon,
  one_skips,
  wrong_rank
};

// Each block reads the number of the other in its cluster.
__global__ void __cluster_dims__(2) swap_numbers(Swap form, int* y) {
  __shared__ int own;
  if (form == Swap::block_barrier) sync_cluster();
  if (threadIdx.x == 1) own = blockIdx.x;
  if (form == Swap::block_barrier ||
      (form == Swap::one_skips && threadIdx.x == 1 && blockIdx.x == 1)) {
    __syncthreads();
  } else if (form == Swap::relaxed) {
    asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
  } else {
    sync_cluster();
  }
  const unsigned other = address_in(form == Swap::wrong_rank ? 2 : rank_in_cluster() ^ 1, &own);
  if (threadIdx.x == 0)
    asm volatile("ld.shared::cluster.u32 %0, [%1];" : "=r"(y[blockIdx.x]) : "r"(other));
  if (form != Swap::ends_too_soon) sync_cluster();
}

bool swaps(Swap form, int blocks = 4) {
  int* y = output<int>("y", blocks);
  swap_numbers<<<blocks, 2>>>(form, y);
  return holds(y, blocks, [](int index) { return index ^ 1; });
}

enum class Send : unsigned char { right, no_barrier_after_init, no_wait };

// Block 0 multicasts four numbers, and block 1 sends it one more.
__global__ void send_numbers(Send form, const int* x, int* y) {
  __shared__ __align__(16) int numbers[5];
  __shared__ Mbarrier barrier;
  barrier.init(1);
  asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
  if (form != Send::no_barrier_after_init)
    asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
  arrive_expecting(barrier, blockIdx.y == 0 ? 20 : 16);
  if (blockIdx.y == 0) {
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], [%1], 16, [%2], 3;" ::
            "r"(shared_address(numbers)),
        "l"(x), "r"(barrier.address())
        : "memory");
  } else {
    asm volatile("st.async.shared::cluster.mbarrier::complete_tx::bytes.u32 [%0], 9, [%1];" ::"r"(
                     address_in(0, &numbers[4])),
                 "r"(address_in(0, &barrier))
                 : "memory");
  }
  if (form != Send::no_wait || blockIdx.y == 0) barrier.wait(0);
  y[blockIdx.y] = numbers[blockIdx.y == 0 ? 4 : 3];
  sync_cluster();
}

bool sends(Send form, unsigned height = 2) {
  int* y = output<int>("y", 2);
  cudaLaunchAttribute attribute = {.id = cudaLaunchAttributeClusterDimension};
  attribute.val.clusterDim = {1, height, 1};
  const cudaLaunchConfig_t config = {
      .gridDim = {1, height}, .blockDim = 1, .attrs = &attribute, .numAttrs = 1};
  cudaLaunchKernelEx(&config, send_numbers, form, counting<int>("x", 4), y);
  return fetch(y, 0) == 9 && fetch(y, 1) == 4;
}

}  // namespace

CORRECT(reads_of_another_block) { CHECK(swaps(Swap::right)); }
STOPS(block_barrier_in_place_of_the_clusters, "race: .*shared own") { swaps(Swap::block_barrier); }
STOPS(relaxed_arrival_without_a_fence, "race: read .*shared own") { swaps(Swap::relaxed); }
STOPS(block_ends_while_it_is_read, "race: used the shared memory of block .*, which has ended") {
  swaps(Swap::ends_too_soon);
}
STOPS(cluster_barrier_that_a_thread_skips,
      "race: deadlock: thread 0 waits at the cluster's barrier; thread 1 waits at barrier 0") {
  swaps(Swap::one_skips);
}
STOPS(rank_outside_the_cluster, "memory: .*outside its cluster of 2") { swaps(Swap::wrong_rank); }
STOPS(grid_that_clusters_do_not_divide, "launch: .*do not divide the grid's x of 3") {
  swaps(Swap::right, 3);
}

CORRECT(multicast_and_remote_store) { CHECK(sends(Send::right)); }
STOPS(multicast_before_the_others_init,
      "race: used the shared memory of block .*, which has not started") {
  sends(Send::no_barrier_after_init);
}
STOPS(multicast_not_waited_for, "race: .*shared numbers") { sends(Send::no_wait); }
STOPS(cluster_too_large, "launch: .*from 1 to 8 blocks") { sends(Send::right, 9); }

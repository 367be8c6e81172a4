// Clusters through cooperative groups, whose header offers them only to nvcc.

#include <cooperative_groups.h>

#include "hopper.cuh"

static __global__ void __cluster_dims__(2, 2) count_in_the_first_block(int* y) {
  __shared__ int count;
  const auto cluster = cooperative_groups::this_cluster();
  if (threadIdx.x == 0) count = 0;
  cluster.sync();
  atomicAdd(cluster.map_shared_rank(&count, 0), cluster.block_rank() + 1);
  cluster.sync();
  if (cluster.thread_rank() == 0)
    y[blockIdx.x / 2] = count * cluster.num_blocks() + cluster.dim_blocks().y;
}

CORRECT(atomics_in_another_block) {
  int* y = output<int>("y", 3);
  count_in_the_first_block<<<dim3(6, 2), 40>>>(y);
  CHECK(holds(y, 3, [](int /*index*/) { return 400 * 4 + 2; }));
}

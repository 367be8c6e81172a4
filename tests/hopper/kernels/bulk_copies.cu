// TMA, and bulk copies of plain memory.

#include "hopper.cuh"

namespace {

constexpr int rows = 10, columns = 40;
constexpr int box_rows = 8, box_columns = 32;

CUtensorMap map_of(int* tensor, CUtensorMapSwizzle swizzle,
                   cuuint64_t row_bytes = columns * sizeof(int)) {
  const cuuint64_t sizes[] = {columns, rows};
  const cuuint32_t box[] = {box_columns, box_rows}, steps[] = {1, 1};
  CUtensorMap map;
  cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, tensor, sizes, &row_bytes, box,
                         steps, CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle,
                         CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  return map;
}

__device__ void load_box(void* tile, const CUtensorMap& map, int column, int row,
                         Mbarrier& barrier) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];" ::
          "r"(shared_address(tile)),
      "l"(&map), "r"(column), "r"(row), "r"(barrier.address())
      : "memory");
}

enum class Load : unsigned char { right, no_wait, expects_nothing, expects_too_much, misaligned };

// Copies out shared memory as it lies, after loading a box that hangs over the tensor's corner.
__global__ void show_box(Load form, const __grid_constant__ CUtensorMap map, int* y) {
  __shared__ __align__(1024) int tile[box_rows * box_columns];
  __shared__ Mbarrier barrier;
  if (threadIdx.x == 0) barrier.init(1);
  __syncthreads();
  if (threadIdx.x == 0) {
    arrive_expecting(barrier, form == Load::expects_nothing    ? 0
                              : form == Load::expects_too_much ? 2 * sizeof tile
                                                               : sizeof tile);
    load_box(tile, map, form == Load::misaligned ? 13 : 12, 4, barrier);
  }
  __syncthreads();
  if (form != Load::no_wait) barrier.wait(0);
  y[threadIdx.x] = tile[threadIdx.x];
}

bool loads(Load form, CUtensorMapSwizzle swizzle = CU_TENSOR_MAP_SWIZZLE_NONE) {
  int* y = output<int>("y", box_rows * box_columns);
  show_box<<<1, box_rows * box_columns>>>(form, map_of(counting<int>("x", rows * columns), swizzle),
                                          y);
  return holds(y, box_rows * box_columns, [=](int index) {
    const int line = index / box_columns;
    // The PTX ISA's table for 128 bytes: line r has the chunks 0 ^ r, 1 ^ r, and so on.
    const int place =
        swizzle == CU_TENSOR_MAP_SWIZZLE_NONE ? index % 32 : (index % 32) ^ (4 * line);
    const int row = 4 + line, column = 12 + place;
    return row < rows && column < columns ? row * columns + column + 1 : 0;
  });
}

enum class Store : unsigned char {
  right,
  no_fence,
  fence_of_one_thread,
  no_commit,
  no_wait,
  reads_back_too_soon
};

// Stores one box, and then adds another to it from the same tile.
__global__ void store_twice(Store form, const __grid_constant__ CUtensorMap map, int* y) {
  __shared__ __align__(128) int tile[box_rows * box_columns];
  const unsigned source = shared_address(tile);
  for (int round = 0; round < 2; ++round) {
    tile[threadIdx.x] = round + 1;
    if (form != Store::no_fence && (form != Store::fence_of_one_thread || threadIdx.x == 0))
      fence_async_proxy();
    __syncthreads();
    if (threadIdx.x == 0) {
      if (round == 0)  // NOLINT(bugprone-branch-clone): the assembly differs.
        asm volatile(
            "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {16, 4}], [%1];" ::"l"(
                &map),
            "r"(source)
            : "memory");
      else
        asm volatile(
            "cp.reduce.async.bulk.tensor.2d.global.shared::cta.add.bulk_group [%0, {16, 4}], [%1];" ::
                "l"(&map),
            "r"(source)
            : "memory");
      if (form != Store::no_commit) asm volatile("cp.async.bulk.commit_group;");
      if (form == Store::reads_back_too_soon) {
        asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
        y[0] = y[rows * columns - 1];
      } else if (form != Store::no_wait) {
        asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
      }
    }
    __syncthreads();
  }
}

bool stores(Store form) {
  int* y = zeros<int>("y", rows * columns);
  store_twice<<<1, box_rows * box_columns>>>(form, map_of(y, CU_TENSOR_MAP_SWIZZLE_128B), y);
  return holds(y, rows * columns,
               [](int index) { return index / columns >= 4 && index % columns >= 16 ? 3 : 0; });
}

bool passes_through(unsigned bytes) {
  const int* x = counting<int>("x", 8);
  int* y = counting<int>("y", 8);
  launch(1, 1, [=] __device__() {
    __shared__ __align__(16) int tile[16];
    __shared__ Mbarrier barrier;
    barrier.init(1);
    arrive_expecting(barrier, bytes);
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::
            "r"(shared_address(tile)),
        "l"(x), "r"(bytes), "r"(barrier.address())
        : "memory");
    barrier.wait(0);
    asm volatile(
        "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.s32 [%0], [%1], %2;" ::"l"(y),
        "r"(shared_address(tile)), "r"(bytes)
        : "memory");
    asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" ::: "memory");
  });
  return holds(y, 8, [](int index) { return 2 * (index + 1); });
}

}  // namespace

CORRECT(box_over_the_corner) {
  CHECK(loads(Load::right) && loads(Load::right, CU_TENSOR_MAP_SWIZZLE_128B));
}
STOPS(box_read_without_a_wait,
      "race: read .*a bulk copy.* needs a wait for the phase.*at y\\[thread.*other .*asm") {
  loads(Load::no_wait);
}
STOPS(mbarrier_expects_no_bytes, "race: read .*a bulk copy") { loads(Load::expects_nothing); }
STOPS(mbarrier_expects_too_many_bytes, "race: deadlock: .* has 1024 bytes too few") {
  loads(Load::expects_too_much);
}
STOPS(box_at_a_misaligned_index, "memory: misaligned access: .* index 13") {
  loads(Load::misaligned);
}

STOPS(map_with_an_odd_stride, "launch: a tensor map was refused: dim 1 has a stride of 164") {
  map_of(counting<int>("x", rows * columns), CU_TENSOR_MAP_SWIZZLE_NONE, 164);
}
STOPS(map_larger_than_its_tensor, "memory: read .* past the end of x") {
  show_box<<<1, 1>>>(Load::right,
                     map_of(counting<int>("x", 5 * columns), CU_TENSOR_MAP_SWIZZLE_NONE),
                     output<int>("y", 1));
}

CORRECT(box_stored_and_added) { CHECK(stores(Store::right)); }
STOPS(store_without_a_proxy_fence,
      "race: a bulk copy read .* needs fence.proxy.async.*other tile\\[") {
  stores(Store::no_fence);
}
STOPS(proxy_fence_of_one_thread, "race: .* needs fence.proxy.async") {
  stores(Store::fence_of_one_thread);
}
STOPS(store_never_committed, "race: wrote .* needs cp.async.bulk.commit_group") {
  stores(Store::no_commit);
}
STOPS(tile_reused_during_its_store,
      "race: wrote .*shared tile.* needs a cp.async.bulk.wait_group") {
  stores(Store::no_wait);
}
STOPS(result_read_after_a_wait_for_the_source, "race: read .* of y.* without .read") {
  stores(Store::reads_back_too_soon);
}

CORRECT(plain_bulk_copies) { CHECK(passes_through(32)); }
STOPS(bulk_copy_of_an_odd_size, "memory: a bulk copy has 24 bytes") { passes_through(24); }
STOPS(bulk_copy_past_the_end, "memory: read 16 bytes past the end of x") { passes_through(48); }

CORRECT(map_edited_on_the_device) {
  const CUtensorMap first = map_of(zeros<int>("x", rows * columns), CU_TENSOR_MAP_SWIZZLE_NONE);
  auto* map = reinterpret_cast<CUtensorMap*>(upload("map", &first, sizeof first));
  const int* other = counting<int>("other", 4);
  int* y = output<int>("y", 2);
  launch(1, 1, [=] __device__() {
    __shared__ __align__(128) int tile[box_rows * box_columns];
    __shared__ Mbarrier barrier;
    asm volatile("tensormap.replace.tile.global_address.global.b1024.b64 [%0], %1;" ::"l"(map),
                 "l"(other)
                 : "memory");
    asm volatile("tensormap.replace.tile.global_dim.global.b1024.b32 [%0], 0, 4;" ::"l"(map)
                 : "memory");
    asm volatile("tensormap.replace.tile.global_dim.global.b1024.b32 [%0], 1, 1;" ::"l"(map)
                 : "memory");
    asm volatile(
        "fence.proxy.tensormap::generic.release.gpu; fence.proxy.tensormap::generic.acquire.gpu [%0], 128;" ::
            "l"(map)
        : "memory");
    barrier.init(1);
    arrive_expecting(barrier, sizeof tile);
    load_box(tile, *map, 0, 0, barrier);
    barrier.wait(0);
    y[0] = tile[3];
    y[1] = tile[4];
  });
  CHECK(fetch(y, 0) == 4 && fetch(y, 1) == 0);
}

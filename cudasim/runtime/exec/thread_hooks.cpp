// Defines the hooks that device code calls to read its position in the grid, to synchronise with
// other threads, and to stop.

#include "cudasim/abi.hpp"
#include "cudasim/runtime/exec/cluster.hpp"

namespace shapefuzz::cudasim {

extern "C" {

std::uint32_t cudasim_special_register(SpecialRegister name, std::uint32_t axis) {
  const unsigned thread = running_block->thread();
  switch (name) {
    [[likely]] case SpecialRegister::thread_index:
      return coordinates(thread, current_launch.block)[axis];
    [[likely]] case SpecialRegister::block_size:
      return current_launch.block[axis];
    [[likely]] case SpecialRegister::block_index:
      return running_block->position()[axis];
    case SpecialRegister::grid_size: return current_launch.grid[axis];
    case SpecialRegister::lane: return thread % warp_size;
    case SpecialRegister::warp: return thread / warp_size;
    case SpecialRegister::dynamic_shared_bytes: return current_launch.dynamic_shared_bytes;
    case SpecialRegister::multiprocessor: return running_block->index() % multiprocessors;
    case SpecialRegister::multiprocessor_count: return multiprocessors;
    case SpecialRegister::cluster_index: return running_block->cluster().position()[axis];
    case SpecialRegister::cluster_count: return current_launch.clusters()[axis];
    case SpecialRegister::block_in_cluster:
      return coordinates(running_block->rank(), current_launch.cluster)[axis];
    case SpecialRegister::cluster_size: return current_launch.cluster[axis];
    case SpecialRegister::rank_in_cluster: return running_block->rank();
    case SpecialRegister::blocks_in_cluster: return running_block->cluster().size();
    case SpecialRegister::has_explicit_cluster: return current_launch.has_explicit_cluster;
    case SpecialRegister::grid_workspace:
      current_launch.lacks_grid_barrier = !current_launch.is_cooperative;
      if (!current_launch.is_cooperative) return 0;
      return reinterpret_cast<std::uintptr_t>(&grid_workspace) >> 32 * axis;
  }
}

std::uint32_t cudasim_barrier(std::uint32_t identity, std::uint32_t number, std::uint32_t threads,
                              std::uint32_t predicate, std::uint32_t waits) {
  if ((number | threads | predicate) == 0) [[likely]] {
    running_block->sync_threads(identity, __builtin_return_address(0));
    return running_block->votes_at_barrier(0);
  }
  return running_block->arrive_at_barrier(
      {.number = number,
       .threads = threads,
       .predicate = predicate != 0,
       .waits = waits != 0,
       .identity = identity,
       .site = current_launch.site_of(__builtin_return_address(0))});
}

void cudasim_bypass(std::uint64_t identities) {
  running_block->note_bypass(identities, current_launch.site_of(__builtin_return_address(0)));
}

Tainted cudasim_warp(std::uint64_t value, Taint taint, WarpOperation operation, std::uint32_t mask,
                     std::uint32_t selector, std::uint32_t bounds) {
  return running_block->warp_operation(
      {.operation = operation,
       .mask = mask,
       .value = {value, taint},
       .selector = selector,
       .bounds = bounds,
       .site = current_launch.site_of(__builtin_return_address(0))});
}

std::uint32_t cudasim_active_lanes(std::uint32_t position) {
  return running_block->active_lanes(position);
}

void cudasim_fence(Scope scope) { running_block->ordering().fence(scope); }

void cudasim_fence_mbarrier_inits() { running_block->ordering().fence_mbarrier_inits(); }

void cudasim_fence_async_proxy(std::uint32_t covers_shared, std::uint32_t covers_global) {
  running_block->ordering().fence_async_proxy(running_block->thread(), covers_shared != 0,
                                              covers_global != 0);
}

void cudasim_cluster_arrive(std::uint32_t releases) {
  running_block->cluster().arrive(releases != 0);
}

void cudasim_cluster_wait() {
  running_block->cluster().wait(current_launch.site_of(__builtin_return_address(0)));
}

std::uintptr_t cudasim_address_in_block(std::uintptr_t address, std::uint32_t rank) {
  return running_block->cluster().address_in_block(address, rank);
}

std::uint32_t cudasim_rank_of(std::uintptr_t address) {
  return running_block->cluster().locate(address).block->rank();
}

void cudasim_sleep() { running_block->yield(); }

// The clock advances whenever it is read, so that a loop that waits for it ends.
std::uint64_t cudasim_clock() { return current_launch.clock += 1000; }

// Cooperative groups trap if they need the grid's barrier and there is none.
void cudasim_trap() {
  report(Kind::crash, Text("the kernel trapped%s",
                           current_launch.lacks_grid_barrier
                               ? ". If it calls grid.sync(), it needs a cooperative launch"
                               : ""));
}

void cudasim_assert_failed(const char* condition, const char* /*file*/, unsigned /*line*/,
                           const char* /*function*/, std::size_t /*character_size*/) {
  report(Kind::crash, Text("device assertion `%s` failed", condition));
}

void cudasim_missing(const char* feature) { report_missing(feature); }
}

}  // namespace shapefuzz::cudasim

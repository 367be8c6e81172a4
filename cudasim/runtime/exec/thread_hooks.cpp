// Defines the hooks that device code calls to read its position in the grid, to synchronise with
// other threads, and to stop.

#include "cudasim/abi.hpp"
#include "cudasim/runtime/exec/block.hpp"

namespace shapefuzz::cudasim {

extern "C" {

std::uint32_t cudasim_special_register(SpecialRegister name, std::uint32_t axis) {
  const int thread = running_block->thread();
  switch (name) {
    case SpecialRegister::thread_index: return coordinates(thread, current_launch.block)[axis];
    case SpecialRegister::block_size: return current_launch.block[axis];
    case SpecialRegister::block_index: return running_block->position()[axis];
    case SpecialRegister::grid_size: return current_launch.grid[axis];
    case SpecialRegister::lane: return thread % warp_size;
    case SpecialRegister::warp: return thread / warp_size;
    case SpecialRegister::dynamic_shared_bytes: return current_launch.dynamic_shared_bytes;
    case SpecialRegister::multiprocessor: return running_block->index() % multiprocessors;
    case SpecialRegister::multiprocessor_count: return multiprocessors;
  }
}

std::uint32_t cudasim_barrier(std::uint32_t identity, std::uint32_t number, std::uint32_t threads,
                              std::uint32_t predicate, std::uint32_t waits) {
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

void cudasim_fence(std::uint32_t device_wide) { running_block->ordering().fence(device_wide != 0); }

void cudasim_sleep() { running_block->yield(); }

// The clock advances whenever it is read, so that a loop that waits for it ends.
std::uint64_t cudasim_clock() { return current_launch.clock += 1000; }

void cudasim_trap() { report(Kind::crash, Text("the kernel trapped")); }

void cudasim_assert_failed(const char* condition, const char* /*file*/, unsigned /*line*/,
                           const char* /*function*/, std::size_t /*character_size*/) {
  report(Kind::crash, Text("device assertion `%s` failed", condition));
}

void cudasim_missing(const char* feature) { report_missing(feature); }
}

}  // namespace shapefuzz::cudasim

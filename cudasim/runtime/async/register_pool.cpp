#include "cudasim/runtime/async/register_pool.hpp"

#include <algorithm>

#include "cudasim/runtime/exec/block.hpp"

namespace shapefuzz::cudasim {

void RegisterPool::begin_block() {
  constexpr int max_registers = 256;
  const int warps = (volume(current_launch.block) + warp_size - 1) / warp_size;
  const int for_all_warps = block_registers / warp_size;
  held_.fill(std::min(max_registers, for_all_warps / warps / 8 * 8));
  spare_ = 0;
  waiters_ = {};
}

void RegisterPool::set(int count, Site site) {
  running_block->sync_warp(site);
  int& held = held_[running_block->thread() / warp_size];
  while (count - held > spare_) running_block->suspend(waiters_, {Wait::For::registers, site});
  if (count == held) return;
  spare_ += held - count;
  held = count;
  running_block->resume(waiters_);
}

extern "C" void cudasim_set_registers(std::uint32_t count) {
  running_block->async().registers.set(count, current_launch.site_of(__builtin_return_address(0)));
}

}  // namespace shapefuzz::cudasim

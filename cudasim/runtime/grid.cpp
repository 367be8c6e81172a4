// Runs a launch's blocks, one at a time. A block that keeps polling is set aside, and others
// become resident beside it, since it may be waiting for one of them.

#include <algorithm>
#include <list>

#include "cudasim/runtime/block.hpp"
#include "cudasim/runtime/launch.hpp"

namespace shapefuzz::cudasim {
namespace {

using Blocks = std::list<Block, Uncounted<Block>>;

constexpr std::uint64_t max_resident_blocks = 256;

[[clang::no_destroy]] Blocks spare_blocks;

}  // namespace

void run_grid(const Launch& launch) {
  current_launch = launch;
  global_shadow.clear();
  Ordering::begin_launch();

  const std::uint64_t capacity =
      std::min(max_resident_blocks, Fibers::capacity / volume(launch.block));
  BlockOrder order(volume(launch.grid), schedule.draw());
  Blocks resident;
  while (!order.done() || !resident.empty()) {
    // While blocks are finishing, the waiting ones need no more company.
    bool finished_any = false;
    for (auto next = resident.begin(); next != resident.end();) {
      const auto block = next++;
      if (!block->run()) continue;
      spare_blocks.splice(spare_blocks.begin(), resident, block);
      finished_any = true;
    }
    if (finished_any || order.done() || resident.size() == capacity) continue;

    if (spare_blocks.empty()) spare_blocks.emplace_back();
    Block& block = spare_blocks.front();
    block.begin(order.take());
    if (block.run()) continue;
    resident.splice(resident.end(), spare_blocks, spare_blocks.begin());
    order.take_lowest_first();
  }
}

}  // namespace shapefuzz::cudasim

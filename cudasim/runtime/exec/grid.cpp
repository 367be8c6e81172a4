// Runs a launch's blocks, one at a time. A block that keeps polling may be waiting for another
// block, so it is suspended and stays resident while more blocks are started.

#include <algorithm>
#include <list>

#include "cudasim/runtime/exec/block.hpp"
#include "cudasim/runtime/exec/launch.hpp"
#include "cudasim/runtime/memory/global_memory.hpp"

namespace shapefuzz::cudasim {
namespace {

using Blocks = std::list<Block, Uncounted<Block>>;

// Bounds how many suspended blocks keep their stacks and shared memory at once.
constexpr std::uint64_t max_resident_blocks = 256;

[[clang::no_destroy]] Blocks spare_blocks;

}  // namespace

void report_progress(bool is_between_blocks) {
  // Reports in the middle of a block show the monitor that a long block is still making progress.
  constexpr std::int64_t steps_between_reports = 1 << 20;
  constexpr std::uint64_t max_blocks = std::uint64_t{1} << 40;  // Keeps the engine's sums in range.
  Launch& launch = current_launch;
  launch.steps_at_next_report = launch.steps + steps_between_reports;
  DeviceMonitor* monitor = current_monitor();
  if (monitor == nullptr) return;
  const std::uint64_t threads = std::min(volume(launch.grid), max_blocks) * volume(launch.block);
  monitor->launching({.threads = static_cast<std::int64_t>(threads),
                      .steps = launch.steps,
                      .may_be_given_up = is_between_blocks && global_memory.can_abandon_call()});
}

void run_grid(const Launch& launch) {
  current_launch = launch;
  report_progress(true);
  global_shadow.clear();
  Ordering::begin_launch();

  const std::uint64_t capacity =
      std::min(max_resident_blocks, Fibers::capacity / volume(launch.block));
  BlockOrder order(volume(launch.grid), schedule.draw());
  Blocks resident;
  while (!order.done() || !resident.empty()) {
    // Start another block only after a round in which no resident block finished.
    bool finished_any = false;
    for (auto next = resident.begin(); next != resident.end();) {
      const auto block = next++;
      if (!block->run()) continue;
      spare_blocks.splice(spare_blocks.begin(), resident, block);
      finished_any = true;
    }
    if (finished_any || order.done() || resident.size() == capacity) continue;

    if (resident.empty() && current_launch.steps > 0) report_progress(true);
    if (spare_blocks.empty()) spare_blocks.emplace_back();
    Block& block = spare_blocks.front();
    block.begin(order.take());
    if (block.run()) continue;
    resident.splice(resident.end(), spare_blocks, spare_blocks.begin());
    order.take_lowest_first();
  }
  if (current_launch.steps > 0) report_progress(false);
}

}  // namespace shapefuzz::cudasim

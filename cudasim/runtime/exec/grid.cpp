// Runs a launch's clusters, one at a time. Most clusters are a single block. One that keeps polling
// may be waiting for another, so it is suspended and stays resident while more are started.

#include <fenv.h>

#include <algorithm>
#include <list>
#include <optional>
#include <utility>

#include "cudasim/runtime/exec/cluster.hpp"
#include "cudasim/runtime/exec/launch.hpp"
#include "cudasim/runtime/memory/global_memory.hpp"

namespace shapefuzz::cudasim {
namespace {

using Clusters = std::list<Cluster, Uncounted<Cluster>>;

// Bounds how many suspended blocks keep their stacks and shared memory at once.
constexpr std::uint64_t max_resident_blocks = 256;

// A launch has hung once its threads have polled this often, and done nothing else. That takes
// about a second, and a loop that gives up after some tries has done so by then.
constexpr std::int64_t max_idle_steps = std::int64_t{1} << 25;

[[clang::no_destroy]] Clusters spare_clusters;

// Host code may have changed the rounding, or the handling of subnormals. A device knows nothing of
// that.
class DefaultFloatModes {
 public:
  DefaultFloatModes() {
    fegetmode(&modes_of_host_);
    fesetmode(FE_DFL_MODE);
  }
  DefaultFloatModes(const DefaultFloatModes&) = delete;
  DefaultFloatModes& operator=(const DefaultFloatModes&) = delete;
  ~DefaultFloatModes() { fesetmode(&modes_of_host_); }

 private:
  femode_t modes_of_host_{};
};

void prepare_grid_workspace() {
  grid_workspace = {};
  global_memory.add_in_place(Region::Type::mapping, "the grid's barrier", grid_workspace.data(),
                             sizeof grid_workspace);
}

// Hands out the blocks that the engine chooses for a large call.
class ChosenBlocks {
 public:
  bool done() {
    // Starting a thread takes about as long as this many steps.
    constexpr std::int64_t steps_per_thread = 4;
    if (!next_)
      next_ = current_call.large->next_block(current_launch.work() + steps_per_thread * threads_);
    return next_ == LargeRun::no_block;
  }
  std::uint64_t take() {
    threads_ +=
        static_cast<std::int64_t>(volume(current_launch.block) * volume(current_launch.cluster));
    return *std::exchange(next_, std::nullopt);
  }
  void take_lowest_first() {}

 private:
  std::optional<std::uint64_t> next_;
  std::int64_t threads_ = 0;
};

// Notices when all that a launch still does is to poll.
class SpinWatch {
 public:
  bool is_stuck() {
    const std::int64_t busy_steps = cudasim_running.steps - current_launch.idle_steps;
    if (std::exchange(busy_steps_, busy_steps) != busy_steps)
      idle_steps_before_ = current_launch.idle_steps;
    return current_launch.idle_steps - idle_steps_before_ > max_idle_steps;
  }

 private:
  std::int64_t busy_steps_ = -1;
  std::int64_t idle_steps_before_ = 0;
};

void run_clusters(const Launch& launch, auto order) {
  const std::uint64_t capacity =
      std::min(max_resident_blocks, Fibers::capacity / volume(launch.block)) /
      volume(launch.cluster);
  Clusters resident;
  SpinWatch watch;
  while (!resident.empty() || !order.done()) {
    if (watch.is_stuck()) std::ranges::for_each(resident, &Cluster::report_any_spin);
    // Start another cluster only after a round in which no resident one finished.
    bool finished_any = false;
    for (auto next = resident.begin(); next != resident.end();) {
      const auto cluster = next++;
      if (!cluster->run()) continue;
      spare_clusters.splice(spare_clusters.begin(), resident, cluster);
      finished_any = true;
    }
    if (finished_any || order.done() || resident.size() == capacity) continue;

    if (resident.empty() && current_launch.work() > 0) report_progress(true);
    if (spare_clusters.empty()) spare_clusters.emplace_back();
    Cluster& cluster = spare_clusters.front();
    cluster.begin(order.take());
    if (cluster.run()) continue;
    resident.splice(resident.end(), spare_clusters, spare_clusters.begin());
    order.take_lowest_first();
  }
}

}  // namespace

Running cudasim_running;

void report_progress(bool is_between_blocks) {
  // Reports in the middle of a block show the monitor that a long block is still making progress.
  constexpr std::int64_t steps_between_reports = 1 << 20;
  constexpr std::uint64_t max_blocks = std::uint64_t{1} << 40;  // Keeps the engine's sums in range.
  Launch& launch = current_launch;
  launch.work_at_next_report = launch.work() + steps_between_reports;
  DeviceMonitor* monitor = current_monitor();
  if (monitor == nullptr) return;
  const std::uint64_t threads = std::min(volume(launch.grid), max_blocks) * volume(launch.block);
  monitor->launching({.threads = static_cast<std::int64_t>(threads),
                      .steps = launch.work(),
                      .may_be_given_up = is_between_blocks && global_memory.can_abandon_call()});
}

void run_grid(const Launch& launch) {
  const DefaultFloatModes modes;
  current_launch = launch;
  cudasim_running.steps = 0;
  report_progress(true);
  global_shadow.begin_generation();
  device_flags.clear();
  Ordering::begin_launch();
  if (launch.is_cooperative) prepare_grid_workspace();

  const std::uint64_t clusters = volume(launch.clusters());
  if (LargeRun* large = current_call.large) {
    large->begin_launch(clusters);
    run_clusters(launch, ChosenBlocks());
    large->end_launch();
  } else {
    run_clusters(launch, BlockOrder(clusters, schedule.draw()));
  }
  if (current_launch.work() > 0) report_progress(false);
}

}  // namespace shapefuzz::cudasim

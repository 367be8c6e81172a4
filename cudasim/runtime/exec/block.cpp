#include "cudasim/runtime/exec/block.hpp"

#include <algorithm>
#include <utility>

#include "cudasim/runtime/exec/cluster.hpp"

namespace shapefuzz::cudasim {
namespace {

// A thread yields after this many atomic or volatile reads, so that a spin loop cannot starve the
// thread that it waits for.
constexpr std::uint32_t polls_per_turn = 32;

}  // namespace

void Block::begin(Cluster& cluster, int rank, const Extent& position) {
  const Extent& grid = current_launch.grid;
  cluster_ = &cluster;
  rank_ = rank;
  has_run_ = uses_async_ = false;
  index_ = (std::uint64_t{position[2]} * grid[1] + position[1]) * grid[0] + position[0];
  position_ = position;
  live_threads_ = volume(current_launch.block);
  warp_count_ = (live_threads_ + warp_size - 1) / warp_size;
  for (int warp = 0; warp < warp_count_; ++warp) {
    const std::uint32_t lanes = low_bits(live_threads_ - warp * warp_size);
    warps_[warp] = {.live = lanes, .ready = lanes};
  }
  ready_warps_ = low_bits(warp_count_);
  // This object is reused, and its last block may have left a bar.arrive that nothing completed.
  for_each_bit(std::exchange(open_barriers_, 0), [&](int number) { barriers_[number] = {}; });
  bypass_ = {};
  latest_poll_ = {};
  polls_ = 0;

  const std::size_t slots = std::size_t{warp_size} * warp_count_;
  if (contexts_.size() < slots) {
    contexts_.resize(slots);
    requests_.resize(slots);
    waits_.resize(slots);
  }
  ordering_.begin_block(index_, warp_count_);
  if (!flags_.empty()) flags_.clear();
  shared_.begin_block(current_launch);
  draw_order();
  thread_ = warp_order_.first_of(ready_warps_) * warp_size;
}

void Block::run() {
  running_block = this;
  has_run_ = true;
  choose_thread();
  fibers.enter(host_, chosen_context());
  live_threads_ == 0 && cluster_->size() == 1 ? repeatable_reads.forget()
                                              : repeatable_reads.record();
  running_block = nullptr;
}

void Block::poll(std::uintptr_t address, Site site) {
  if (address - reinterpret_cast<std::uintptr_t>(&grid_workspace) < sizeof grid_workspace) {
    // Looking at the grid's barrier is no progress, so this takes back the read's step.
    --cudasim_running.steps;
    waits_[thread_] = {Wait::For::grid, site};
    warps_[warp_index()].awaiting |= lane_bit();
    yield();
    end_wait();
    return;
  }
  if (++polls_ >= polls_per_turn) yield();
  // Another thread may have polled since this one last ran.
  current_launch.idle_steps += polls_ == 0 || address == latest_poll_.address ? 1 : 0;
  latest_poll_ = {address, thread_, site};
  if (current_launch.awaited_slot(address) == address && !schedule.has_slow_waiters())
    cluster_->owe_turn();
}

void Block::suspend(Threads& waiters, const Wait& reason) {
  Warp& warp = warps_[warp_index()];
  waiters[warp_index()] |= lane_bit();
  warp.suspended |= lane_bit();
  if (reason.what == Wait::For::mbarrier) {
    warp.awaiting |= lane_bit();
  } else {
    end_wait();
  }
  waits_[thread_] = reason;
  wait();
}

void Block::resume(Threads& threads) {
  for (int index = 0; index < warp_count_; ++index) {
    const std::uint32_t lanes = std::exchange(threads[index], 0) & warps_[index].suspended;
    warps_[index].suspended &= ~lanes;
    make_ready(index, lanes);
  }
  draw_order();
}

void Block::yield() {
  warps_[warp_index()].polling |= lane_bit();
  polls_ = 0;
  repeatable_reads.record();
  wait();
}

// Each fiber starts here. It runs new threads one after another, and gives up the fiber when the
// next thread already has one, or there is no next thread.
void Block::run_threads() {
  Block& block = *running_block;
  do {
    block.warps_[block.warp_index()].started |= block.lane_bit();
    current_launch.kernel->run_thread(current_launch.arguments);
    block.end_thread();
    block.choose_thread();
  } while (block.thread_ != no_thread && !block.has_started());
  fibers.park(block.chosen_context());
}

// On compute capability 7.0 and later, nothing waits for a thread that has ended.
void Block::end_thread() {
  const int index = warp_index();
  Warp& warp = warps_[index];
  warp.live &= ~lane_bit();
  --live_threads_;
  polls_ = 0;
  if (current_launch.work() >= current_launch.work_at_next_report) report_progress(false);
  for_each_bit(warp.meeting, [&](int lane) {
    if ((warp.meeting & bit(lane)) != 0) try_exchange(index, lane);
  });
  for_each_bit(open_barriers_, [&](int number) { try_release(number); });
  if (cluster_->counts_exits()) cluster_->note_exit();
}

[[gnu::always_inline]] void Block::wait() {
  const int self = thread_;
  ++current_launch.waits;
  choose_thread();
  if (thread_ == self) return;
  // The stacks of a block do not fit in the cache, and a neighbour will most likely run next.
  const int neighbour = thread_ + (lane_order_.descending ? -1 : 1);
  if (neighbour >= 0 && neighbour < warp_count_ * warp_size)
    __builtin_prefetch(contexts_[neighbour].stack);
  switch_context(contexts_[self], chosen_context());
}

void Block::make_ready(int warp, std::uint32_t lanes) {
  warps_[warp].ready |= lanes;
  if (lanes != 0) ready_warps_ |= bit(warp);
}

// Sets thread_ to the next thread to run. It stays in one warp for as long as it can, so that few
// stacks compete for the cache.
[[gnu::always_inline]] void Block::choose_thread() {
  int index = thread_ == no_thread ? 0 : warp_index();
  if (warps_[index].ready == 0) {
    if (ready_warps_ == 0) {
      thread_ = no_thread;
      return;
    }
    index = warp_order_.first_of(ready_warps_);
  }
  Warp& warp = warps_[index];
  const int lane = lane_order_.first_of(warp.ready);
  warp.ready &= ~bit(lane);
  if (warp.ready == 0) ready_warps_ &= ~bit(index);
  cudasim_running.thread = thread_ = index * warp_size + lane;
  steps_when_resumed_ = cudasim_running.steps;
}

void Block::add_to(Stall& stall) const {
  for (int index = 0; index < warp_count_; ++index) {
    const Warp& warp = warps_[index];
    stall.polls |= warp.polling != 0;
    stall.polls_for_more |= ((warp.polling | warp.converging) & ~warp.awaiting) != 0;
    for_each_bit(warp.polling & warp.awaiting, [&](int lane) {
      stall.waits_for_grid |= waits_[index * warp_size + lane].what == Wait::For::grid;
    });
  }
}

void Block::wake_stalled() {
  for (int index = 0; index < warp_count_; ++index) {
    Warp& warp = warps_[index];
    converge(index);
    make_ready(index, std::exchange(warp.polling, 0) | (warp.suspended & warp.awaiting));
    warp.suspended &= ~warp.awaiting;
  }
}

[[gnu::always_inline]] const Context& Block::chosen_context() {
  if (thread_ == no_thread) return host_;
  return has_started() ? contexts_[thread_] : fibers.take_idle(&run_threads);
}

// Draws the order in which warps, and the lanes of a warp, take their turns.
void Block::draw_order() {
  warp_order_ = schedule.draw();
  lane_order_ = schedule.draw();
}

}  // namespace shapefuzz::cudasim

#include "cudasim/runtime/exec/block.hpp"

#include <algorithm>
#include <utility>

namespace shapefuzz::cudasim {
namespace {

// A thread yields after this many atomic or volatile reads, so that a spin loop cannot starve the
// thread that it waits for.
constexpr std::uint32_t polls_per_turn = 32;
// A block yields to other blocks once its polling threads have been woken this many times.
constexpr std::uint32_t polling_rounds_per_run = 4;
// What a wait adds to Launch::steps, where a memory access adds 1.
constexpr int steps_per_wait = 2;

}  // namespace

void Block::begin(std::uint64_t index) {
  index_ = index;
  position_ = coordinates(index, current_launch.grid);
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
  polls_ = 0;

  const std::size_t slots = std::size_t{warp_size} * warp_count_;
  if (contexts_.size() < slots) {
    contexts_.resize(slots);
    requests_.resize(slots);
  }
  ordering_.begin_block(index);
  shared_.begin_block(current_launch);
  draw_order();
  thread_ = warp_order_.first_of(ready_warps_) * warp_size;
}

bool Block::run() {
  running_block = this;
  polling_rounds_ = 0;
  choose_thread();
  fibers.enter(host_, chosen_context());
  running_block = nullptr;
  return live_threads_ == 0;
}

void Block::poll() {
  if (++polls_ >= polls_per_turn) yield();
}

void Block::yield() {
  warps_[warp_index()].polling |= lane_bit();
  polls_ = 0;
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
  if (current_launch.steps >= current_launch.steps_at_next_report) report_progress(false);
  for_each_bit(warp.meeting, [&](int lane) {
    if ((warp.meeting & bit(lane)) != 0) try_exchange(index, lane);
  });
  for_each_bit(open_barriers_, [&](int number) { try_release(number); });
}

[[gnu::always_inline]] void Block::wait() {
  const int self = thread_;
  current_launch.steps += steps_per_wait;
  choose_thread();
  if (thread_ != self) switch_context(contexts_[self], chosen_context());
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
    if (ready_warps_ == 0) wake_stalled();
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
  thread_ = index * warp_size + lane;
  steps_when_resumed_ = current_launch.steps;
}

// When no thread is ready, wakes those that are polling or wait in __activemask, and reports a
// deadlock if there are none. It wakes nothing if the block has ended or should yield.
[[gnu::noinline]] void Block::wake_stalled() {
  if (live_threads_ == 0) return;
  const auto warps = std::span(warps_).first(warp_count_);
  const bool polling = std::ranges::any_of(warps, [](Warp& warp) { return warp.polling != 0; });
  if (polling && ++polling_rounds_ > polling_rounds_per_run) return;
  for (int warp = 0; warp < warp_count_; ++warp) {
    converge(warp);
    make_ready(warp, std::exchange(warps_[warp].polling, 0));
  }
  if (ready_warps_ == 0) report_deadlock();
}

Context Block::chosen_context() {
  if (thread_ == no_thread) return host_;
  return has_started() ? contexts_[thread_] : fibers.take_idle(&run_threads);
}

// Draws the order in which warps, and the lanes of a warp, take their turns.
void Block::draw_order() {
  warp_order_ = schedule.draw();
  lane_order_ = schedule.draw();
}

}  // namespace shapefuzz::cudasim

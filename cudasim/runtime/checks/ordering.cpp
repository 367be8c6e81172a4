#include "cudasim/runtime/checks/ordering.hpp"

#include <algorithm>

#include "cudasim/runtime/math/bits.hpp"

namespace shapefuzz::cudasim {

void Ordering::begin_launch() {
  clock_ = 1;
  shared_proxy_fence_ = global_proxy_fence_ = 0;
  async_operations.resize(1);
}

void Ordering::begin_block(std::uint32_t block, int warps) {
  block_ = block & ~Access::async_bit;
  warp_count_ = warps;
  barrier_ = init_fence_ = polled_ = polled_known_ = 0;
  fences_ = {};
  warps_ = {};
  thread_polled_.clear();
  proxy_fences_.clear();
  views_.clear();
}

void Ordering::pass_barrier() {
  // The barrier does not order another block's write after this block's reads.
  if (volume(current_launch.cluster) == 1) repeatable_reads.forget();
  barrier_ = tick();
  polled_known_ = polled_;
  if (!views_.empty()) share_views(0, warp_count_, ~0U);
}

[[gnu::noinline]] void Ordering::share_views(int first_warp, int warps, std::uint32_t lanes) {
  const auto for_each_view = [&](auto visit) {
    for (int warp = first_warp; warp < first_warp + warps; ++warp)
      for_each_bit(lanes, [&](int lane) { visit(views_[warp * warp_size + lane]); });
  };
  const View* last = nullptr;
  View all;
  for_each_view([&](const View& view) {
    if (last == nullptr || !view.is(*last)) all = all.joined(view);
    last = &view;
  });
  for_each_view([&](View& view) {
    if (!view.is(all)) view = all;
  });
}

void Ordering::sync_lanes(int warp, std::uint32_t lanes, bool whole_warp) {
  if (!views_.empty()) share_views(warp, 1, whole_warp ? ~0U : lanes);
  WarpTimes& times = warps_[warp];
  times.polled_known = times.polled;
  tick();
  if (whole_warp) {
    times.synced = clock_;
    return;
  }
  if (lane_times_.size() <= warp) lane_times_.resize(warp + 1);
  LaneTimes& known = lane_times_[warp];
  if (!std::exchange(times.has_lane_times, true)) known = {};

  std::array<Time, warp_size> merged = {};
  for_each_bit(lanes, [&](int lane) {
    for (int other = 0; other < warp_size; ++other) {
      merged[other] = std::max(merged[other], known[lane][other]);
    }
    merged[lane] = clock_;
  });
  for_each_bit(lanes, [&](int lane) { known[lane] = merged; });
}

void Ordering::publish(int thread, Time limit, Release& release) const {
  const int warp = thread / warp_size;
  const auto add = [&](std::uint32_t first, std::uint32_t count, Time time) {
    release.add({agent_of(block_, first), std::min(time, limit), count});
  };
  if (!views_.empty()) release.add(views_[thread]);
  add(0, max_block_threads, barrier_);
  add(warp * warp_size, warp_size, warps_[warp].synced);
  for (int lane = 0; warps_[warp].has_lane_times && lane < warp_size; ++lane) {
    const Time time = lane_times_[warp][thread % warp_size][lane];
    if (time > std::max(barrier_, warps_[warp].synced)) add(warp * warp_size + lane, 1, time);
  }
  add(thread, 1, limit);
}

void Ordering::learn(int thread, const View& view) {
  if (views_.empty()) views_.resize(std::size_t{warp_size} * warp_count_);
  views_[thread] = views_[thread].joined(view);
}

void Ordering::poll(int thread) {
  if (thread_polled_.size() <= thread) thread_polled_.resize(thread + warp_size);
  polled_ = warps_[thread / warp_size].polled = thread_polled_[thread] = clock_;
}

void Ordering::fence(Scope scope) {
  std::fill_n(fences_.begin(), static_cast<int>(scope) + 1, tick());
}

void Ordering::fence_async_proxy(int thread, bool covers_shared, bool covers_global) {
  tick();
  if (covers_global) global_proxy_fence_ = clock_;
  if (!covers_shared) return;
  proxy_fences_.resize(std::size_t{warp_size} * warp_count_);
  shared_proxy_fence_ = proxy_fences_[thread] = clock_;
}

// The fence may be the writer's, the reader's, or that of a thread between them. For global memory
// and for another block's write, any later fence is taken to be one of those.
bool Ordering::has_proxy_fence_since(const Access& write, bool is_shared, int thread) const {
  if (!is_shared) return global_proxy_fence_ > write.time;
  if (write.block != block_) return shared_proxy_fence_ > write.time;
  if (proxy_fences_.empty()) return false;
  const auto lies_between = [&](std::uint16_t fencer) {
    // A fence takes place just before the tick that it causes.
    const Access fence = {.block = block_, .time = proxy_fences_[fencer] - 1, .thread = fencer};
    return proxy_fences_[fencer] > write.time && precedes(fence, thread) && precedes(write, fencer);
  };
  // Only a thread's last fence is remembered. If the writer has several, an earlier one may count.
  if (proxy_fences_[write.thread] > write.time || lies_between(thread)) return true;
  for (std::size_t fencer = 0; fencer < proxy_fences_.size(); ++fencer) {
    if (lies_between(fencer)) return true;
  }
  return false;
}

bool Ordering::precedes(const Access& earlier, int thread) const {
  if (!earlier.is_async()) {
    return trivially_precedes(earlier, thread) || precedes_in_warp(earlier, thread) ||
           knows(agent_of(earlier.block, earlier.thread), earlier.time, thread) ||
           precedes_by_polling(earlier, thread);
  }
  const AsyncOperation& operation = earlier.operation();
  const Access wait = {
      .block = earlier.block_index(), .time = operation.waited, .thread = earlier.thread};
  return (operation.waited != 0 && precedes(wait, thread)) ||
         (operation.issued != 0 && knows(operation.agent, operation.issued, thread));
}

bool Ordering::knows(Agent agent, Time time, int thread) const {
  return !views_.empty() && views_[thread].knows(agent, time);
}

bool Ordering::precedes_in_warp(const Access& earlier, int thread) const {
  const int warp = thread / warp_size;
  if (earlier.block != block_ || earlier.thread / warp_size != warp) return false;
  if (earlier.time < warps_[warp].synced) return true;
  return warps_[warp].has_lane_times &&
         earlier.time < lane_times_[warp][thread % warp_size][earlier.thread % warp_size];
}

// Returns whether `earlier` was atomic, and this thread has made an atomic or volatile read since.
// For example, the last block to increment a counter may then reset it with a plain store.
bool Ordering::precedes_by_polling(const Access& earlier, int thread) const {
  const Time own = thread < thread_polled_.size() ? thread_polled_[thread] : 0;
  const Time polled = std::max({own, warps_[thread / warp_size].polled_known, polled_known_});
  return polled >= earlier.time && (earlier.flags & access_flags::is_atomic) != 0;
}

}  // namespace shapefuzz::cudasim

#include "cudasim/runtime/checks/ordering.hpp"

#include <algorithm>

#include "cudasim/runtime/math/bits.hpp"

namespace shapefuzz::cudasim {

void Ordering::begin_launch() {
  clock_ = 1;
  device_fences_.clear();
}

void Ordering::begin_block(std::uint32_t block) {
  block_ = block;
  barrier_ = fence_ = acquired_ = acquired_known_ = 0;
  warps_ = {};
  thread_acquired_.clear();
}

void Ordering::pass_barrier() {
  barrier_ = ++clock_;
  acquired_known_ = acquired_;
}

void Ordering::sync_lanes(int warp, std::uint32_t lanes, bool whole_warp) {
  WarpTimes& times = warps_[warp];
  times.acquired_known = times.acquired;
  ++clock_;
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

void Ordering::fence(bool device_wide) {
  fence_ = ++clock_;
  if (device_wide) device_fences_[block_] = fence_;
}

void Ordering::acquire(int thread) {
  if (thread_acquired_.size() <= thread) thread_acquired_.resize(thread + warp_size);
  acquired_ = warps_[thread / warp_size].acquired = thread_acquired_[thread] = clock_;
}

bool Ordering::precedes(const Access& earlier, int thread) const {
  return trivially_precedes(earlier, thread) || precedes_in_warp(earlier, thread) ||
         precedes_by_polling(earlier, thread);
}

bool Ordering::precedes_in_warp(const Access& earlier, int thread) const {
  const int warp = thread / warp_size;
  if (earlier.block != block_ || earlier.thread / warp_size != warp) return false;
  if (earlier.time < warps_[warp].synced) return true;
  return warps_[warp].has_lane_times &&
         earlier.time < lane_times_[warp][thread % warp_size][earlier.thread % warp_size];
}

// Returns whether this thread has made an atomic or volatile read since `earlier`, and either
// `earlier` was atomic or its block has fenced since. Which address was read is not tracked.
bool Ordering::precedes_by_polling(const Access& earlier, int thread) const {
  const Time own = thread < thread_acquired_.size() ? thread_acquired_[thread] : 0;
  const Time acquired = std::max({own, warps_[thread / warp_size].acquired_known, acquired_known_});
  // For example, the last block to increment a counter may then reset it with a plain store.
  if (acquired >= earlier.time && (earlier.flags & access_flags::is_atomic) != 0) return true;
  if (acquired <= earlier.time) return false;
  if (earlier.block == block_) return earlier.time < fence_;
  const auto fence = device_fences_.find(earlier.block);
  return fence != device_fences_.end() && earlier.time < fence->second;
}

}  // namespace shapefuzz::cudasim

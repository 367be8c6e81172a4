// Tracks the happens-before order that barriers, warp operations and fences create, for the race
// check.
//
// One clock ticks at every synchronisation in a launch, and each access records its time. Where
// this model is coarser than CUDA's, it treats accesses as ordered, so it may miss a race but never
// reports a false one.
#pragma once

#include <array>
#include <cstdint>

#include "cudasim/runtime/exec/launch.hpp"
#include "cudasim/runtime/exec/limits.hpp"
#include "cudasim/runtime/memory/uncounted.hpp"

namespace shapefuzz::cudasim {

using Time = std::uint32_t;

struct Access {
  std::uint32_t block = 0;
  Time time = 0;  // Zero if there was no access.
  Site site = 0;
  std::uint16_t thread = 0;
  std::uint8_t flags = 0;  // From access_flags.
  bool is_write : 1 = false;
  // Other threads stored the same value, so a reader may have it from any of them.
  bool repeated : 1 = false;

  bool is_strong() const {
    return (flags & (access_flags::is_atomic | access_flags::is_volatile)) != 0;
  }
};

// Holds the times at which the threads of one block last synchronised.
class Ordering {
 public:
  static void begin_launch();
  static Time now() { return clock_; }

  void begin_block(std::uint32_t block);
  void pass_barrier();
  void sync_lanes(int warp, std::uint32_t lanes, bool whole_warp);
  void fence(bool device_wide);
  // Records an atomic or volatile read, which may order the thread after other threads' fences.
  void acquire(int thread);

  bool has_fenced() const { return fence_ != 0; }

  // The fast path of `precedes`: the same thread made the earlier access, or a barrier came
  // between.
  bool trivially_precedes(const Access& earlier, int thread) const {
    return earlier.block == block_ && (earlier.thread == thread || earlier.time < barrier_);
  }
  // Returns whether `earlier` happens before whatever `thread` of this block does now.
  bool precedes(const Access& earlier, int thread) const;

 private:
  struct WarpTimes {
    Time synced = 0;          // When the whole warp last synchronised.
    Time acquired = 0;        // The last acquire by any lane.
    Time acquired_known = 0;  // `acquired` as of the warp's last sync.
    bool has_lane_times = false;
  };
  // Entry [a][b]: lane a is ordered after what lane b did before this time.
  using LaneTimes = std::array<std::array<Time, warp_size>, warp_size>;

  bool precedes_in_warp(const Access& earlier, int thread) const;
  bool precedes_by_polling(const Access& earlier, int thread) const;

  static inline Time clock_ = 1;
  [[clang::no_destroy]] static inline Map<std::uint32_t, Time> device_fences_;  // By block.

  std::uint32_t block_ = 0;
  Time barrier_ = 0;
  Time fence_ = 0;
  Time acquired_ = 0;        // The last acquire by any thread.
  Time acquired_known_ = 0;  // `acquired_` as of the last barrier.
  std::array<WarpTimes, max_block_warps> warps_;
  Vector<LaneTimes> lane_times_;
  Vector<Time> thread_acquired_;
};

}  // namespace shapefuzz::cudasim

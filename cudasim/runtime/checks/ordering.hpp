// Tracks which accesses happen before which, for the race check.
//
// Each access records its time. The barriers of a whole block and the operations of a warp are
// frequent, and each just leaves a time. All other synchronisation passes Views from thread to
// thread. Where this model is coarser than CUDA's, it treats accesses as ordered, so it may miss a
// race but never reports a false one.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "cudasim/runtime/checks/access.hpp"
#include "cudasim/runtime/checks/repeatable_reads.hpp"
#include "cudasim/runtime/checks/view.hpp"
#include "cudasim/runtime/exec/limits.hpp"
#include "cudasim/runtime/memory/uncounted.hpp"

namespace shapefuzz::cudasim {

// Holds what the threads of one block know.
class Ordering {
 public:
  static void begin_launch();
  static Time now() { return clock_; }
  // Returns a time that is later than every access so far.
  static Time tick() {
    repeatable_reads.record();
    return ++clock_;
  }

  void begin_block(std::uint32_t block, int warps);
  std::uint32_t block() const { return block_; }

  // Orders all threads of the block.
  void pass_barrier();
  void sync_lanes(int warp, std::uint32_t lanes, bool whole_warp);
  // Passes on all that the thread has learned, and the block's accesses before `limit` that it
  // knows.
  void publish(int thread, Time limit, Release& release) const;
  void learn(int thread, const View& view);
  bool knows_all_of(const View& view, int thread) const {
    return !views_.empty() && view.joined(views_[thread]).is(views_[thread]);
  }
  // Records an atomic or volatile read, which orders the thread after earlier atomic operations.
  void poll(int thread);

  // A fence counts for the whole block. Kernels often fence in each thread, pass a barrier, and let
  // one thread set the flag.
  void fence(Scope scope);
  void fence_mbarrier_inits() { init_fence_ = tick(); }
  // Returns the time of the block's last fence of that scope or a wider one, or zero.
  Time last_fence(Scope scope) const { return fences_[static_cast<int>(scope)]; }
  // Returns the `limit` of a relaxed arrival at an mbarrier, or at the cluster's barrier.
  Time relaxed_limit(Scope scope) const { return std::max(last_fence(scope), init_fence_); }

  void fence_async_proxy(int thread, bool covers_shared, bool covers_global);
  // Returns whether a proxy fence may lie between an ordinary write and this thread's next access.
  bool has_proxy_fence_since(const Access& write, bool is_shared, int thread) const;

  // The fast path of `precedes`: the same thread made the earlier access, or a barrier came
  // between.
  bool trivially_precedes(const Access& earlier, int thread) const {
    return earlier.block == block_ && (earlier.thread == thread || earlier.time < barrier_);
  }
  // Returns whether a barrier of this block lies between `earlier` and now.
  bool precedes_all(const Access& earlier) const {
    const Time done = earlier.is_async() ? earlier.operation().waited : earlier.time;
    return earlier.block_index() == block_ && done != 0 && done < barrier_;
  }
  // Returns whether `earlier` happens before whatever `thread` of this block does now.
  bool precedes(const Access& earlier, int thread) const;

 private:
  struct WarpTimes {
    Time synced = 0;        // When the whole warp last synchronised.
    Time polled = 0;        // The last poll by any lane.
    Time polled_known = 0;  // `polled` as of the warp's last sync.
    bool has_lane_times = false;
  };
  // Entry [a][b]: lane a is ordered after what lane b did before this time.
  using LaneTimes = std::array<std::array<Time, warp_size>, warp_size>;

  void share_views(int first_warp, int warps, std::uint32_t lanes);
  bool knows(Agent agent, Time time, int thread) const;
  bool precedes_in_warp(const Access& earlier, int thread) const;
  bool precedes_by_polling(const Access& earlier, int thread) const;

  static inline Time clock_ = 1;
  // The last proxy fences of any block.
  static inline Time shared_proxy_fence_ = 0;
  static inline Time global_proxy_fence_ = 0;

  std::uint32_t block_ = 0;
  int warp_count_ = 0;
  Time barrier_ = 0;
  std::array<Time, 3> fences_ = {};
  Time init_fence_ = 0;
  Time polled_ = 0;        // The last poll by any thread.
  Time polled_known_ = 0;  // `polled_` as of the last barrier.
  std::array<WarpTimes, max_block_warps> warps_;
  Vector<LaneTimes> lane_times_;
  // These have an entry for each thread, or are empty until one is needed.
  Vector<Time> thread_polled_;
  Vector<Time> proxy_fences_;
  Vector<View> views_;
};

}  // namespace shapefuzz::cudasim

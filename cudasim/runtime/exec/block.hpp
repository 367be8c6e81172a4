// Runs the threads of one block as cooperative fibers.
//
// A thread runs until it ends or has to wait. A thread that ends hands its fiber straight to the
// next new thread, so a kernel without barriers needs only one stack. block.cpp schedules the
// threads, block_sync.cpp implements barriers and warp operations, and deadlock.cpp says who waits
// for what.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include "cudasim/runtime/async/block_state.hpp"
#include "cudasim/runtime/checks/flags.hpp"
#include "cudasim/runtime/checks/ordering.hpp"
#include "cudasim/runtime/exec/fiber.hpp"
#include "cudasim/runtime/exec/launch.hpp"
#include "cudasim/runtime/exec/schedule.hpp"
#include "cudasim/runtime/exec/waits.hpp"
#include "cudasim/runtime/math/bits.hpp"
#include "cudasim/runtime/math/warp_exchange.hpp"
#include "cudasim/runtime/memory/shared_memory.hpp"

namespace shapefuzz::cudasim {

// Describes one thread's arrival at a barrier.
struct BarrierRequest {
  std::uint32_t number = 0;   // Which of the block's named barriers. __syncthreads is 0.
  std::uint32_t threads = 0;  // How many must arrive. Zero means all that have not ended.
  bool predicate = false;
  bool waits = true;
  std::uint32_t identity = 0;  // See barrier_may_differ in abi.hpp.
  Site site = 0;
};

class Cluster;

// Says why the threads of a block that cannot run are waiting.
struct Stall {
  bool polls = false;           // Some thread may be waiting for another block.
  bool polls_for_more = false;  // And not just for an mbarrier or the grid's barrier.
  bool waits_for_grid = false;
};

class Block {
 public:
  void begin(Cluster& cluster, int rank, const Extent& position);
  // Runs threads until each has ended or has to wait. There must be one that is ready.
  void run();
  bool is_ready() const { return ready_warps_ != 0; }
  bool has_run() const { return has_run_; }
  std::uint32_t live_threads() const { return live_threads_; }
  void add_to(Stall& stall) const;
  // Wakes the threads that poll, that wait in __activemask, or whose wait has a time limit.
  void wake_stalled();
  [[noreturn]] void report_deadlock();
  // Reports that the block waits, at its latest poll, for a word that nothing will change.
  [[noreturn]] void report_endless_spin();
  std::uintptr_t polled_word() const { return latest_poll_.address; }

  Cluster& cluster() const { return *cluster_; }
  int rank() const { return rank_; }
  std::uint64_t index() const { return index_; }
  const Extent& position() const { return position_; }
  int thread() const { return thread_; }
  Text describe(int thread) const { return current_launch.describe_thread(index_, thread); }
  SharedMemory& shared() { return shared_; }
  Ordering& ordering() { return ordering_; }
  Flags& flags() { return flags_; }
  // Most blocks never ask for this, so it is reset only when one does.
  AsyncState& async() {
    if (!std::exchange(uses_async_, true)) async_.begin_block();
    return async_;
  }

  // Lets the threads go on, if they are suspended, and empties the set.
  void resume(Threads& threads);
  // Orders the live lanes of a warp with each other, as __syncwarp does.
  void order_warp(int warp) { ordering_.sync_lanes(warp, warps_[warp].live, true); }

  // The running thread calls the remaining public functions.

  // Arrives at a barrier, and returns how many threads arrived with a true predicate.
  std::uint32_t arrive_at_barrier(const BarrierRequest& request);
  // Does the same for __syncthreads, and is quick unless the thread is the first or the last.
  void sync_threads(std::uint32_t identity, const void* return_address);
  std::uint32_t votes_at_barrier(int number) const { return barriers_[number].result; }
  // Records that the thread has reached code that comes after certain barriers, where bit i stands
  // for identity i + 1. If one of them is the next to complete, the thread skipped it.
  void note_bypass(std::uint64_t identities, Site site);
  // Waits for the other lanes of a warp operation, and returns this lane's result.
  Tainted warp_operation(const LaneRequest& request);
  // Implements __activemask. `position` identifies the call, and grows in program order.
  std::uint32_t active_lanes(std::uint32_t position);
  // Counts an atomic or volatile read, and now and then yields, since the thread may be spinning
  // until another does something.
  void poll(std::uintptr_t address, Site site);
  void yield();
  // Waits for all live lanes of the warp.
  void sync_warp(Site site);
  // Adds the thread to `waiters`, and suspends it. It may be woken before its wait is over. A wait
  // for an mbarrier has a time limit, which ends when nothing else in the cluster can run.
  void suspend(Threads& waiters, const Wait& reason);
  // Records that the thread's wait for an mbarrier is over.
  void end_wait() { warps_[warp_index()].awaiting &= ~lane_bit(); }

 private:
  static constexpr int no_thread = -1;
  static constexpr int barrier_count = 16;

  // Each field is a mask of lanes.
  struct Warp {
    std::uint32_t live = 0;  // Have not ended.
    std::uint32_t started = 0;
    std::uint32_t ready = 0;       // Can run now.
    std::uint32_t polling = 0;     // Yielded in what may be a spin loop.
    std::uint32_t meeting = 0;     // Wait in a warp operation.
    std::uint32_t converging = 0;  // Wait in __activemask.
    std::uint32_t suspended = 0;
    // Have found an mbarrier or the grid's barrier incomplete, and may be trying again.
    std::uint32_t awaiting = 0;
  };

  struct Barrier {
    BarrierRequest first;
    int first_thread = 0;
    std::uint32_t arrived = 0;  // And wait.
    // Count as arrived, and do not wait: they used bar.arrive, or are missing from a warp.
    std::uint32_t absent = 0;
    std::uint32_t votes = 0;
    std::uint32_t result = 0;
    Threads waiting = {};
    Release release;  // From bar.arrive.
  };

  struct Bypass {
    std::uint64_t identities = 0;
    int thread = 0;
    Site site = 0;
  };

  struct Poll {
    std::uintptr_t address = 0;
    int thread = 0;
    Site site = 0;
  };

  int warp_index() const { return static_cast<unsigned>(thread_) / warp_size; }
  std::uint32_t lane_bit() const { return bit(static_cast<unsigned>(thread_) % warp_size); }
  std::span<LaneRequest, warp_size> requests_of(int warp) {
    return std::span(requests_).subspan(std::size_t{warp_size} * warp).first<warp_size>();
  }

  static void run_threads();
  void end_thread();
  void wait();
  void make_ready(int warp, std::uint32_t lanes);
  void choose_thread();
  bool has_started() const { return (warps_[warp_index()].started & lane_bit()) != 0; }
  const Context& chosen_context();
  void draw_order();

  Barrier& open_barrier(const BarrierRequest& request, int thread);
  std::uint32_t arrive_with_warp(const BarrierRequest& request);
  void count_warp(int warp, std::uint32_t lanes);
  void try_release(int number);
  void release(int number);
  void order_some_warps(Barrier& barrier);
  void try_exchange(int warp, int lane);
  void exchange_if_agreed(int warp, std::uint32_t lanes);
  void converge(int warp);
  [[noreturn]] void report_other_barrier(const Barrier& barrier) const;
  [[noreturn]] static void report_outside_mask(std::uint32_t mask);

  struct Waiting {
    Text what;
    Site site;
  };
  Waiting waiting_of(int thread);

  Cluster* cluster_ = nullptr;
  int rank_ = 0;
  bool has_run_ = false;
  bool uses_async_ = false;
  std::uint64_t index_ = 0;
  Extent position_ = {};
  int thread_ = 0;
  int warp_count_ = 0;
  std::uint32_t live_threads_ = 0;
  std::uint32_t ready_warps_ = 0;
  std::uint32_t open_barriers_ = 0;
  std::uint32_t polls_ = 0;
  Poll latest_poll_;
  std::int64_t steps_when_resumed_ = 0;
  Rotation warp_order_;
  Rotation lane_order_;
  Context host_;
  Bypass bypass_;
  std::array<Warp, max_block_warps> warps_;
  std::array<Barrier, barrier_count> barriers_;
  Vector<Context> contexts_;
  Vector<LaneRequest> requests_;
  Vector<Wait> waits_;
  Ordering ordering_;
  Flags flags_;
  AsyncState async_;
  SharedMemory shared_;
};

// Null while the host runs.
inline Block* running_block = nullptr;

}  // namespace shapefuzz::cudasim

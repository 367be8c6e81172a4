// Runs a call that has billions of elements. A launch is run whole if that is affordable, as it is
// when its grid is capped and it has no loop. Otherwise only chosen blocks run: the first, those
// around each power of two, and the last.
//
// Skipping blocks is sound only if nothing depends on them. So the call is given up if its threads
// use atomics or flags, or if it has other work before or after that launch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <shapefuzz/device.hpp>

#include "cudasim/runtime/memory/region.hpp"

namespace shapefuzz::cudasim {

class LargeCall {
 public:
  void begin_call();
  void end_call() const;
  // Records a launch, a copy or a fill, before it runs.
  void note_task();
  // Records an atomic or volatile access to global memory.
  void note_signal() {
    has_signals_ = true;
    check_signals();
  }
  // Records a write to a large region.
  void note_write(const Region& region, std::size_t offset);
  // Gives up if the launch has done too much. A single thread may loop over a whole tensor.
  static void check_work();

  // Returns the block to run after `block`, which is not the last.
  std::uint64_t block_after(std::uint64_t block, std::uint64_t blocks);
  Written written_part(const Region& region) const;

  [[noreturn]] static void give_up(const char* why);

 private:
  void check_signals() const;

  // The highest offset of one region that the first block, any block, and the last block wrote,
  // each plus 1.
  struct Reach {
    const Region* region = nullptr;
    std::size_t of_first = 0;
    std::size_t of_any = 0;
    std::size_t of_last = 0;
  };

  Vector<Reach> reaches_;
  double work_per_block_ = 0;
  int tasks_ = 0;
  bool has_signals_ = false;
  bool has_skipped_ = false;
  bool is_in_first_block_ = true;
  bool is_in_last_block_ = false;
};

[[clang::no_destroy]] inline LargeCall large_call;

// Hands out the blocks of a large call's launch, in ascending order.
class LargeBlockOrder {
 public:
  explicit LargeBlockOrder(std::uint64_t blocks) : blocks_(blocks) {}

  bool done() const { return has_begun_ && last_ == blocks_ - 1; }
  std::uint64_t take() {
    if (std::exchange(has_begun_, true)) last_ = large_call.block_after(last_, blocks_);
    return last_;
  }
  void take_lowest_first() {}

 private:
  std::uint64_t blocks_;
  std::uint64_t last_ = 0;
  bool has_begun_ = false;
};

}  // namespace shapefuzz::cudasim

// Draws the order in which blocks, warps and lanes run. The order depends only on the case's
// schedule number, so a replay repeats it. Schedule 0 runs everything in ascending order.
#pragma once

#include <bit>
#include <cstdint>
#include <random>

namespace shapefuzz::cudasim {

// An order that counts up or down from a starting point, and wraps around.
struct Rotation {
  std::uint64_t start = 0;
  bool descending = false;

  // Returns the member of `set` that comes first in this order. `set` is a non-empty bit mask.
  int first_of(std::uint32_t set) const {
    const unsigned shift = start % 32;
    const std::uint32_t rotated = std::rotr(set, shift);
    return (shift + (descending ? 31 - __builtin_clz(rotated) : __builtin_ctz(rotated))) % 32;
  }
};

class Schedule {  // NOLINT(bugprone-random-generator-seed): each call seeds it.
 public:
  void begin_call(std::uint64_t number) {
    ascending_ = number == 0;
    keeps_branches_apart_ = number % 2 == 1;
    has_slow_copies_ = number % 4 < 2;
    has_slow_waiters_ = number % 8 == 0;
    random_.seed(number);
  }

  bool keeps_branches_apart() const { return keeps_branches_apart_; }

  // Whether a copy is still under way when a thread first tests its mbarrier.
  bool has_slow_copies() const { return has_slow_copies_; }

  // Whether a block that waits for a word to change may sleep through a value that is there only
  // briefly. A GPU allows that, but it is rare, and the hang that follows would hide other faults.
  bool has_slow_waiters() const { return has_slow_waiters_; }

  Rotation draw() {
    if (ascending_) return {};
    const std::uint64_t bits = random_();  // An LCG's high bits are the most random.
    return {.start = bits >> 32, .descending = (bits >> 31 & 1) != 0};
  }

 private:
  bool ascending_ = true;
  bool keeps_branches_apart_ = false;
  bool has_slow_copies_ = true;
  bool has_slow_waiters_ = true;
  std::linear_congruential_engine<std::uint64_t, 6364136223846793005U, 1442695040888963407U, 0>
      random_;
};

inline Schedule schedule;

// Hands out each block of a grid once.
class BlockOrder {
 public:
  BlockOrder(std::uint64_t blocks, Rotation rotation)
      : blocks_(blocks), start_(rotation.start % blocks), descending_(rotation.descending) {}

  bool done() const { return rotated_ + lowest_taken_ == blocks_; }

  std::uint64_t take() {
    if (!lowest_first_) {
      const std::uint64_t step = rotated_++;
      return (start_ + (descending_ ? blocks_ - 1 - step : step)) % blocks_;
    }
    while (step_of(lowest_) < rotated_) ++lowest_;
    ++lowest_taken_;
    return lowest_++;
  }

  // Hands out the remaining blocks in ascending order. Real devices start blocks in that order, and
  // kernels whose blocks wait for earlier ones rely on it.
  void take_lowest_first() { lowest_first_ = true; }

 private:
  std::uint64_t step_of(std::uint64_t block) const {
    const std::uint64_t distance = (block + blocks_ - start_) % blocks_;
    return descending_ ? blocks_ - 1 - distance : distance;
  }

  std::uint64_t blocks_;
  std::uint64_t start_;
  bool descending_;
  std::uint64_t rotated_ = 0;
  bool lowest_first_ = false;
  std::uint64_t lowest_ = 0;
  std::uint64_t lowest_taken_ = 0;
};

}  // namespace shapefuzz::cudasim

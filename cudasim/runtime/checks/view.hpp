// Defines View, which says what a thread has learned of other threads' accesses by synchronising
// with them. It is a vector clock, stored as runs of equal times so that it stays short.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <span>
#include <vector>

#include "cudasim/runtime/memory/uncounted.hpp"

namespace shapefuzz::cudasim {

// One clock ticks at every synchronisation in a launch.
using Time = std::uint32_t;

// Numbers whatever makes accesses in an order of its own. A block has one agent for each of its
// threads, then one for each thread's cp.async copies, each warpgroup's wgmmas, and the bulk copies
// that signal each mbarrier.
using Agent = std::uint64_t;

constexpr std::uint32_t first_copy_agent = 1024;
constexpr std::uint32_t first_product_agent = 2048;
constexpr std::uint32_t first_mbarrier_agent = 2056;

constexpr Agent agent_of(std::uint32_t block, std::uint32_t index) {
  return std::uint64_t{block} << 20 | index;
}

// Says that what `count` agents from `first` on did before `time` is done.
struct Fact {
  Agent first;
  Time time;
  std::uint32_t count = 1;

  bool operator==(const Fact&) const = default;
};

// A View never changes, so copies share their memory.
class View {
 public:
  static View of(std::span<const Fact> facts);

  bool knows(Agent agent, Time time) const;
  // Whether the two are copies of one view.
  bool is(const View& other) const { return runs_ == other.runs_; }
  View joined(const View& other) const;
  // Returns a view of at most that many runs, which knows all that this one does, and maybe more.
  View coarsened(std::size_t max_runs) const;

 private:
  // The agents from `first` up to the next run's have this time.
  struct Run {
    Agent first;
    Time time;

    bool operator==(const Run&) const = default;
  };

  static View holding(std::span<const Run> runs);
  static void append(Vector<Run>& runs, Run run);

  std::shared_ptr<const std::pmr::vector<Run>> runs_;
};

// Collects what the threads that arrive at a barrier pass on to those that wait there.
class Release {
 public:
  void add(const View& view) { view_ = view_.joined(view); }
  void add(const Fact& fact);
  // Returns all that was added, and starts again.
  View take();
  void clear();

 private:
  View view_;
  Vector<Fact> facts_;
  // Every thread of a block or a warp brings the same fact about that.
  std::array<Fact, 2> recent_ranges_ = {};
};

}  // namespace shapefuzz::cudasim

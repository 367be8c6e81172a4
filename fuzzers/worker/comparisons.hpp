// Learns dims from the comparisons that a kernel makes.
//
// A module's traced copy reports each integer comparison here. When a kernel compares something
// with a constant, the constant becomes a candidate dim; and if that something looks as if it came
// from a dim, the same case is proposed with the dim that would make the two equal. A simulated
// launch's limits count as comparisons too.
#pragma once

#include <deque>
#include <set>
#include <vector>

#include <shapefuzz/device.hpp>

#include "core/case/choices.hpp"

namespace shapefuzz {

// The dim drawn in this turn was compared with this constant.
struct DimMatch {
  int turn;
  int64_t constant;

  auto operator<=>(const DimMatch&) const = default;
};

void observe_limit(const LaunchLimit& limit);

class ComparisonLog {
 public:
  // Call it before a traced run, since the simulator tells of its limits in every run.
  static void heed_limits();
  // Call it after a traced run of the case that these choices made.
  void collect(const Recording& choices);

  std::span<const int64_t> constants() const { return constants_; }
  std::span<const DimMatch> matches() const { return matches_; }
  // Choices to try next, and to trace in their turn.
  std::deque<Buffer<int64_t>>& proposals() { return proposals_; }
  // Choices that should take a launch past one of its limits: one for each limit and dim.
  std::deque<Buffer<int64_t>>& past_limits() { return past_limits_; }

 private:
  void aim_past_limit(const Recording& choices, std::size_t index, std::uint64_t site,
                      int64_t limit, int64_t size);
  void propose(const Recording& choices, std::size_t index, int64_t dim, bool is_likely);

  std::vector<int64_t> constants_;
  std::vector<DimMatch> matches_;
  std::deque<Buffer<int64_t>> proposals_;
  std::deque<Buffer<int64_t>> past_limits_;
  std::set<std::uint64_t> proposed_;
};

}  // namespace shapefuzz

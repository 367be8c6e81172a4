// Learns dims from the comparisons that a kernel makes.
//
// A module's traced copy reports each integer comparison here. When a kernel compares a value with
// a constant, the constant becomes a candidate dim. If the value seems to derive from a dim, the
// same case is also proposed with that dim changed to make the two equal. For example, `cols ==
// 4099` leads to a case with 4099 columns. A simulated launch's limits count as comparisons too.
#pragma once

#include <deque>
#include <set>
#include <vector>

#include <shapefuzz/device.hpp>

#include <shapefuzz/guest_protocol.hpp>

#include "core/case/choices.hpp"

namespace shapefuzz {

// Records that a dim was compared with a constant. `dim_index` counts dims in the order drawn.
struct DimMatch {
  int dim_index;
  int64_t constant;

  auto operator<=>(const DimMatch&) const = default;
};

// Records one of a simulated launch's sizes, and the device's limit on it.
void observe_limit(const LaunchLimit& limit);

// Code that can report its comparisons calls this, to learn whether this run is to.
bool wants_comparisons();
// Records a comparison that was made under an emulator.
void observe_comparison(const guest::Comparison& comparison);

// Whether any code has reported a comparison yet, as a module that has only one copy does.
bool are_comparisons_reported();

class ComparisonLog {
 public:
  // Starts to record comparisons and limits, until the next `collect`. Call it before a traced run.
  // They may be reported in other runs too, and are then ignored.
  static void record();
  // Learns from the traced run that has just ended, whose case was made from these choices.
  void collect(const Recording& choices);

  std::span<const int64_t> constants() const { return constants_; }
  std::span<const DimMatch> matches() const { return matches_; }
  // Choices to try next. Their runs should be traced too.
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

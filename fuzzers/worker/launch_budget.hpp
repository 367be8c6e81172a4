// Keeps a few costly simulated launches from taking a search's whole time.
//
// A case's size does not tell what it costs: 70,000 rows of one element may get a block each, or
// every thread may read its whole row. So a case is tried, its launch is checked against the
// device's limits, and it is given up once it costs too much for how long the search has run.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include <shapefuzz/device.hpp>

namespace shapefuzz {

// What unwinds such a case.
struct TooCostly {};

class LaunchBudget {
 public:
  // One that has no room for a launch larger than those that are always affordable.
  static LaunchBudget least() {
    LaunchBudget budget;
    budget.min_need_ = 1;
    return budget;
  }

  // Until the next call, a launch of up to this much work is not refused.
  void expect(std::int64_t work) { expected_ = work; }
  void begin_case();
  // Throws TooCostly.
  void charge(const LaunchProgress& progress);
  // Even if the kernel's host code has swallowed the exception.
  bool has_refused() const { return has_refused_; }
  // The work that the case's largest launch did.
  std::int64_t need() const { return std::max(need_, launch_); }

 private:
  void end_launch();

  std::int64_t total_ = 0;
  std::array<std::int64_t, 33> spent_by_size_{};
  // The least that a case has needed. A kernel may have a huge grid whatever its input.
  std::int64_t min_need_ = 0;
  std::int64_t expected_ = 0;
  std::int64_t need_ = 0;
  std::int64_t launch_ = 0;
  bool has_refused_ = false;
};

}  // namespace shapefuzz

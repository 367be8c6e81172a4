// Keeps a few huge simulated launches from taking a search's whole time.
//
// A case's size does not tell how many threads it will launch: 70,000 rows of one element may get
// a block each. So a case is tried, its launch is checked against the device's limits, and it is
// given up there if it costs too much for how long the search has run.
#pragma once

#include <array>
#include <cstdint>

namespace shapefuzz {

// What unwinds such a case.
struct TooCostly {};

class LaunchBudget {
 public:
  // One that has no room for a launch larger than those that are always affordable.
  static LaunchBudget least() {
    LaunchBudget budget;
    budget.least_need_ = 1;
    return budget;
  }

  void begin_case();
  // Throws TooCostly.
  void charge(std::int64_t threads);
  // Even if the kernel's host code has swallowed the exception.
  bool has_refused() const { return has_refused_; }

 private:
  std::int64_t total_ = 0;
  std::array<std::int64_t, 33> spent_by_size_{};
  // Of the largest launch in each case. A kernel may have a huge grid whatever its input.
  std::int64_t least_need_ = 0;
  std::int64_t need_ = 0;
  bool has_refused_ = false;
};

}  // namespace shapefuzz

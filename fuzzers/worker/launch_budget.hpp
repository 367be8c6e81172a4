// Keeps a few costly simulated launches from taking a search's whole time.
//
// A case's size does not predict its cost: 70,000 rows of one element may get a block each, or
// every thread may read its whole row. So the case is started, its launch is checked against the
// device's limits, and it is abandoned once it costs too much for the work that the search has
// done.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include <shapefuzz/device.hpp>

namespace shapefuzz {

// Thrown to abandon a case whose launch is over the budget.
struct TooCostly {};

class LaunchBudget {
 public:
  // Returns a budget that refuses any launch larger than those that are always affordable.
  static LaunchBudget minimal() {
    LaunchBudget budget;
    budget.min_need_ = 1;
    return budget;
  }

  // Allows launches of up to this much work, until this is called again.
  void expect(std::int64_t work) { expected_ = work; }
  void begin_case();
  // Accounts for a launch's progress. Throws TooCostly if the launch is over the budget.
  void charge(const LaunchProgress& progress);
  // Accounts for a compilation in a call. Throws TooCostly if there have been too many.
  void charge_compilation(int cost);
  // Says why the case was refused.
  const char* refusal() const { return refusal_; }
  // Whether a launch of this case was refused, even if the kernel's host code caught the exception.
  bool has_refused() const { return refusal_ != nullptr; }
  // The work that the case's largest launch did.
  std::int64_t need() const { return std::max(need_, launch_); }

 private:
  void end_launch();

  std::int64_t total_ = 0;
  std::array<std::int64_t, 33> spent_by_size_{};
  // The least work that any case has needed. Launches near it are allowed, because a kernel may use
  // a huge grid whatever its input.
  std::int64_t min_need_ = 0;
  std::int64_t expected_ = 0;
  std::int64_t need_ = 0;
  std::int64_t launch_ = 0;
  std::int64_t cases_ = 0;
  std::int64_t compilations_ = 0;
  std::int64_t last_compiling_case_ = 0;
  const char* refusal_ = nullptr;
};

}  // namespace shapefuzz

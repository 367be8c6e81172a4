// Keeps a few costly cases from taking a search's whole time.
//
// A case's size does not predict its cost: 70,000 rows of one element may get a block each, a
// reference may hold a score for each pair of tokens, or a kernel may be compiled for each size. So
// the case is started, its launches are checked against the device's limits, and it is abandoned
// once it costs too much for the work that the search has done.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include <shapefuzz/device.hpp>

namespace shapefuzz {

// Thrown to abandon a case that is over the budget.
struct TooCostly {};

// What a case may spend, whatever the budget has left.
struct Allowance {
  std::int64_t launch_work = 0;
  std::int64_t reference_work = 0;
  bool may_compile = false;
};

// This is for a case that was picked for its sizes, and is no random draw. There are few of those.
inline constexpr Allowance allowance_of_a_picked_case = {.reference_work = INT64_MAX,
                                                         .may_compile = true};

class WorkBudget {
 public:
  // Returns a budget that refuses any launch larger than those that are always affordable.
  static WorkBudget minimal() {
    WorkBudget budget;
    budget.min_need_ = 1;
    budget.allowance_ = allowance_of_a_picked_case;
    return budget;
  }

  // The allowance holds until this is called again.
  void allow(const Allowance& allowance) { allowance_ = allowance; }
  void begin_case();
  // Accounts for a launch's progress. Throws TooCostly if the launch is over the budget.
  void charge(const LaunchProgress& progress);
  // Accounts for work that an interpreter is about to do. Throws TooCostly if the case's reference
  // is over the budget. Once the kernel has been called it is not, since a failure might be lost.
  void charge_interpreter(std::int64_t work);
  void begin_call() { has_called_ = true; }
  // Accounts for a compilation in a call. Throws TooCostly if there have been too many.
  void charge_compilation(int cost);
  // Says why the case was refused.
  const char* refusal() const { return refusal_; }
  // Whether this case was refused, even if the kernel's host code caught the exception.
  bool has_refused() const { return refusal_ != nullptr; }
  // The work of the case's largest launch, and of its interpreter.
  std::int64_t need() const { return std::max(largest_launch_, launch_) + interpreted_; }

 private:
  void spend(std::int64_t work);
  void end_launch();
  bool is_affordable(std::int64_t work, std::int64_t allowed) const;
  [[noreturn]] void refuse(const char* why);

  std::int64_t total_ = 0;
  std::array<std::int64_t, 33> spent_by_size_{};
  // The least work that any case has needed. Launches near it are allowed, because a kernel may use
  // a huge grid whatever its input.
  std::int64_t min_need_ = 0;
  Allowance allowance_;
  std::int64_t largest_launch_ = 0;
  std::int64_t launch_ = 0;
  std::int64_t interpreted_ = 0;
  bool has_called_ = false;
  std::int64_t cases_ = 0;
  std::int64_t compilations_ = 0;
  std::int64_t last_compiling_case_ = 0;
  const char* refusal_ = nullptr;
};

}  // namespace shapefuzz

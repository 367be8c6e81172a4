#include "fuzzers/worker/launch_budget.hpp"

#include <algorithm>
#include <bit>

namespace shapefuzz {
namespace {

constexpr std::int64_t always_affordable = 1 << 15;

}  // namespace

void LaunchBudget::begin_case() {
  if (need_ > 0 && !has_refused_)
    least_need_ = least_need_ == 0 ? need_ : std::min(least_need_, need_);
  need_ = 0;
  has_refused_ = false;
}

// Launches of each order of size may have half of all the threads that have run.
void LaunchBudget::charge(std::int64_t threads) {
  std::int64_t& spent = spent_by_size_[std::bit_width(static_cast<std::uint64_t>(threads)) / 2];
  const bool is_usual =
      least_need_ == 0 || threads / 2 <= std::max({always_affordable, least_need_, need_});
  has_refused_ = has_refused_ || (!is_usual && threads > total_ / 2 - spent);
  if (has_refused_) throw TooCostly();
  need_ = std::max(need_, threads);
  spent += threads;
  total_ += threads;
}

}  // namespace shapefuzz

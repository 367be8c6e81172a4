#include "fuzzers/worker/work_budget.hpp"

#include <bit>
#include <utility>

#include "fuzzers/generate/generate.hpp"

namespace shapefuzz {
namespace {

// A launch or a reference of up to this much work is never refused.
constexpr std::int64_t always_affordable = 1 << 19;

// A compilation takes as long as 10 to 30 small cases, and a kernel whose dims are compile-time
// constants wants one for nearly every case. After the first few, each must wait for this many.
constexpr std::int64_t free_compilations = 48;
constexpr std::int64_t cases_per_compilation = 10;

std::size_t size_class(std::int64_t work) {
  return std::bit_width(static_cast<std::uint64_t>(work)) / 2;
}

}  // namespace

void WorkBudget::begin_case() {
  end_launch();
  if (need() > 0 && !has_refused())
    min_need_ = min_need_ == 0 ? need() : std::min(min_need_, need());
  spend(std::exchange(interpreted_, 0));
  largest_launch_ = 0;
  has_called_ = false;
  refusal_ = nullptr;
  ++cases_;
}

void WorkBudget::spend(std::int64_t work) {
  total_ += work;
  spent_by_size_[size_class(work)] += work;
}

void WorkBudget::end_launch() {
  largest_launch_ = std::max(largest_launch_, launch_);
  spend(std::exchange(launch_, 0));
}

void WorkBudget::refuse(const char* why) {
  refusal_ = why;
  throw TooCostly();
}

void WorkBudget::charge_compilation(int cost) {
  if (allowance_.may_compile) return;
  // A case that has been allowed one compilation gets all that it needs, so none is wasted.
  if (last_compiling_case_ != cases_ &&
      compilations_ >= free_compilations + cases_ / cases_per_compilation)
    refuse("it needs a kernel to be compiled anew, and many have been");
  last_compiling_case_ = cases_;
  compilations_ += cost;
}

// A launch or a reference that is unusually large is refused if those of its size class, which
// spans a factor of 4, would then have had more than half as much work as has been done in all.
bool WorkBudget::is_affordable(std::int64_t work, std::int64_t allowed) const {
  return work <= std::max({always_affordable, 2 * min_need_, 2 * largest_launch_, allowed}) ||
         work <= total_ / 2 - spent_by_size_[size_class(work)];
}

void WorkBudget::charge(const LaunchProgress& progress) {
  if (progress.steps == 0) end_launch();
  const std::int64_t work = std::max(work_per_thread * progress.threads, progress.steps);
  if (progress.may_be_given_up && min_need_ > 0 && !is_affordable(work, allowance_.launch_work))
    refuse("it launches too many threads");
  launch_ = work;
}

void WorkBudget::charge_interpreter(std::int64_t work) {
  if (!has_called_ && !is_affordable(interpreted_ + work, allowance_.reference_work))
    refuse("its reference takes too long");
  interpreted_ += work;
}

}  // namespace shapefuzz

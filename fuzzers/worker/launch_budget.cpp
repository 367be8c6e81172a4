#include "fuzzers/worker/launch_budget.hpp"

#include <bit>

#include "fuzzers/generate/generate.hpp"

namespace shapefuzz {
namespace {

// A launch of up to this much work is never refused.
constexpr std::int64_t always_affordable = 1 << 19;

// A compilation takes as long as a few hundred small cases, and a kernel whose dims are
// compile-time constants wants one for nearly every case. After the first few, each must wait for
// this many.
constexpr std::int64_t free_compilations = 48;
constexpr std::int64_t cases_per_compilation = 100;

std::size_t size_class(std::int64_t work) {
  return std::bit_width(static_cast<std::uint64_t>(work)) / 2;
}

}  // namespace

void LaunchBudget::begin_case() {
  end_launch();
  if (need_ > 0 && !has_refused()) min_need_ = min_need_ == 0 ? need_ : std::min(min_need_, need_);
  need_ = 0;
  refusal_ = nullptr;
  ++cases_;
}

void LaunchBudget::end_launch() {
  need_ = need();
  total_ += launch_;
  spent_by_size_[size_class(launch_)] += launch_;
  launch_ = 0;
}

void LaunchBudget::charge_compilation(int cost) {
  // A case that has been allowed one compilation gets all that it needs, so none is wasted.
  if (last_compiling_case_ != cases_ &&
      compilations_ >= free_compilations + cases_ / cases_per_compilation) {
    refusal_ = "it needs a kernel to be compiled anew, and many have been";
    throw TooCostly();
  }
  last_compiling_case_ = cases_;
  compilations_ += cost;
}

// A launch that is unusually large is refused if launches of its size class, which spans a factor
// of 4, would then have had more than half as much work as has been done in all.
void LaunchBudget::charge(const LaunchProgress& progress) {
  if (progress.steps == 0) end_launch();
  const std::int64_t work = std::max(work_per_thread * progress.threads, progress.steps);
  const bool is_usual =
      min_need_ == 0 || work <= std::max({always_affordable, 2 * min_need_, 2 * need_, expected_});
  if (progress.may_be_given_up && !is_usual &&
      work > total_ / 2 - spent_by_size_[size_class(work)]) {
    refusal_ = "it launches too many threads";
    throw TooCostly();
  }
  launch_ = work;
}

}  // namespace shapefuzz

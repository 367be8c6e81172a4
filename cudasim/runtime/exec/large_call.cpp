#include "cudasim/runtime/exec/large_call.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "cudasim/runtime/exec/launch.hpp"

namespace shapefuzz::cudasim {
namespace {

// A unit of a launch's work takes 5 to 10 nanoseconds, and starting a thread about four of them.
constexpr double work_of_a_thread = 4;
constexpr double max_work_of_whole_launch = 2e8;
constexpr double max_work_of_chosen_blocks = 2e7;
constexpr std::int64_t max_work = 800'000'000;
// Up to this many blocks run at each end of the grid.
constexpr std::uint64_t blocks_at_each_end = 64;
// A block whose writes all lie in this first share of a tensor has written only near its start.
constexpr std::size_t start_divisor = 64;

constexpr const char* has_other_tasks =
    "a launch that is too large to run whole is not its only task";

}  // namespace

void LargeCall::give_up(const char* why) {
  current_monitor()->give_up(why);
  std::abort();
}

void LargeCall::begin_call() {
  reaches_.clear();
  tasks_ = 0;
  has_skipped_ = false;
}

// A last block that writes nothing may be a spare one, or may have lost its place to an overflow.
// Only the blocks that were skipped could tell which.
void LargeCall::end_call() const {
  if (has_skipped_ && std::ranges::none_of(reaches_, &Reach::of_last))
    give_up("the last block of a launch that is too large to run whole wrote nothing");
}

void LargeCall::note_task() {
  if (has_skipped_) give_up(has_other_tasks);
  ++tasks_;
  has_signals_ = is_in_last_block_ = false;
  is_in_first_block_ = true;
}

void LargeCall::note_write(const Region& region, std::size_t offset) {
  auto reach = std::ranges::find(reaches_, &region, &Reach::region);
  if (reach == reaches_.end()) reach = reaches_.insert(reach, {&region});
  reach->of_any = std::max(reach->of_any, offset + 1);
  if (is_in_first_block_) reach->of_first = reach->of_any;
  if (is_in_last_block_) reach->of_last = std::max(reach->of_last, offset + 1);
}

void LargeCall::check_work() {
  if (current_launch.work() > max_work) [[unlikely]]
    give_up("its blocks are too long to simulate");
}

std::uint64_t LargeCall::block_after(std::uint64_t block, std::uint64_t blocks) {
  const auto work = static_cast<double>(current_launch.work());
  const auto threads =
      static_cast<double>(volume(current_launch.block) * volume(current_launch.cluster));
  std::uint64_t next = block + 1;
  if (!has_skipped_)
    work_per_block_ = work / static_cast<double>(next) + work_of_a_thread * threads;
  const bool is_affordable =
      work_per_block_ * static_cast<double>(blocks) <= max_work_of_whole_launch;
  if (has_skipped_ || !is_affordable) {
    const auto each_end = std::clamp<std::uint64_t>(
        static_cast<std::uint64_t>(max_work_of_chosen_blocks / 4 / work_per_block_), 1,
        std::min(blocks_at_each_end, blocks));
    // If blocks are costly, there is no time for the two around each power of two.
    const std::uint64_t around_a_power = each_end < blocks_at_each_end ? blocks
                                         : std::has_single_bit(next)   ? next
                                                                       : std::bit_ceil(next) - 1;
    // The middle block shows whether the others write all over a tensor: see written_part.
    const std::uint64_t middle = next <= blocks / 2 ? blocks / 2 : blocks;
    if (next >= each_end)
      next = std::max(next, std::min({around_a_power, middle, blocks - each_end}));
  }
  has_skipped_ |= next != block + 1;
  if (has_skipped_ && tasks_ > 1) give_up(has_other_tasks);
  check_signals();
  is_in_first_block_ = false;
  is_in_last_block_ = next == blocks - 1;
  return next;
}

void LargeCall::check_signals() const {
  if (has_skipped_ && has_signals_)
    give_up("a launch that is too large to run whole has atomics or flags");
}

// If the blocks work their way through a tensor, but the last is back at its start, their offsets
// have wrapped. Each may have written what is right for the place, so only the unwritten end shows.
Written LargeCall::written_part(const Region& region) const {
  if (!has_skipped_) return Written::all;
  const auto reach = std::ranges::find(reaches_, &region, &Reach::region);
  const auto is_at_start = [&](std::size_t end) {
    return end > 0 && end < region.bytes / start_divisor;
  };
  const bool has_wrapped = reach != reaches_.end() && is_at_start(reach->of_first) &&
                           is_at_start(reach->of_last) && !is_at_start(reach->of_any);
  return has_wrapped ? Written::some_and_end : Written::some;
}

}  // namespace shapefuzz::cudasim

#include "fuzzers/execution/block_chooser.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace shapefuzz {
namespace {

// A step takes 5 to 10 nanoseconds.
constexpr double max_steps_of_whole_launch = 2e8;
constexpr double max_steps_of_chosen_blocks = 2e7;
// Up to this many blocks run at each end of the grid.
constexpr std::uint64_t blocks_at_each_end = 64;

}  // namespace

std::optional<std::uint64_t> BlockChooser::next(std::int64_t steps, bool has_written) {
  if (!current_) return current_ = 0;
  const bool is_between = writer_ && idler_ && *current_ < *idler_;
  if (has_written) writer_ = current_;
  if (is_between ? !has_written : !idler_) idler_ = current_;
  if (idler_ <= writer_) idler_.reset();
  has_run_last_ |= is_at_last();
  if (!has_run_last_) return current_ = next_above(*current_, steps);
  if (!writer_ || !idler_ || *writer_ + 1 == *idler_) return std::nullopt;
  return current_ = std::midpoint(*writer_, *idler_);
}

std::uint64_t BlockChooser::next_above(std::uint64_t block, std::int64_t steps) {
  const std::uint64_t next = block + 1;
  if (!has_skipped_) {
    steps_per_block_ = static_cast<double>(steps + 1) / static_cast<double>(next);
    if (steps_per_block_ * static_cast<double>(blocks_) <= max_steps_of_whole_launch) return next;
  }
  const auto each_end = std::clamp<std::uint64_t>(
      static_cast<std::uint64_t>(max_steps_of_chosen_blocks / 4 / steps_per_block_), 1,
      std::min(blocks_at_each_end, blocks_));
  if (next < each_end) return next;
  // If blocks are costly, there is no time for the two around each power of two.
  const std::uint64_t around_a_power = each_end < blocks_at_each_end ? blocks_
                                       : std::has_single_bit(next)   ? next
                                                                     : std::bit_ceil(next) - 1;
  // The middle block shows whether the blocks work their way through a tensor.
  const std::uint64_t middle = next <= blocks_ / 2 ? blocks_ / 2 : blocks_;
  const std::uint64_t chosen =
      std::max(next, std::min({around_a_power, middle, blocks_ - each_end}));
  has_skipped_ |= chosen != next;
  return chosen;
}

}  // namespace shapefuzz

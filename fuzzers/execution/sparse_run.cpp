#include "fuzzers/execution/sparse_run.hpp"

#include <bit>
#include <cerrno>

#include <shapefuzz/repeating_memory.hpp>

#include "fuzzers/execution/guarded_slot.hpp"
#include "support/base/error.hpp"

namespace shapefuzz {
namespace {

// A single thread may loop over a whole tensor. This many accesses of 4 bytes take a few seconds.
constexpr std::size_t max_accesses = 400'000'000;

void map_pattern(std::span<std::byte> target, std::span<const std::byte> pattern, Writes writes) {
  if (!map_repeating(target.data(), target.size(), pattern.data(), pattern.size(), writes))
    fail("cannot map {} bytes for a tensor: {}", target.size(), std::strerror(errno));
}

}  // namespace

void SparseRun::map_for_reading(std::span<std::byte> tensor, std::span<const std::byte> pattern) {
  map_pattern(tensor, pattern, Writes::forbidden);
}

void SparseRun::map_for_writing(std::span<std::byte> tensor, std::span<const std::byte> pattern,
                                bool is_written_whole) {
  map_pattern(tensor, pattern, Writes::kept);
  const auto kept_pages =
      static_cast<std::size_t>(kept_share_ * static_cast<double>(tensor.size()) / bytes_per_page);
  const std::size_t kept = (kept_pages + 2) * bytes_per_page;
  if (!is_written_whole || tensor.size() <= std::max(max_dense_bytes, 2 * kept)) return;
  const std::span<std::byte> middle =
      tensor.subspan(kept, (tensor.size() - 2 * kept) / bytes_per_page * bytes_per_page);
  map_pattern(middle, pattern, Writes::shared);
}

void* SparseRun::allocate(std::size_t count) {
  void* bytes = mmap(nullptr, count, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (bytes == MAP_FAILED || count > std::size_t{1} << 35)
    monitor_.give_up("it allocates more than 32 GiB");
  map_for_writing({static_cast<std::byte*>(bytes), count},
                  std::as_bytes(std::span(&nan_poison, 1)));
  note_unset(bytes, count);
  return bytes;
}

void SparseRun::fill(void* bytes, std::size_t count, const void* pattern,
                     std::size_t pattern_size) {
  const std::span all(static_cast<std::byte*>(bytes), count);
  const std::span repeated(static_cast<const std::byte*>(pattern), pattern_size);
  const bool is_mapped =
      count > max_dense_bytes && reinterpret_cast<std::uintptr_t>(bytes) % bytes_per_page == 0;
  if (count > max_dense_bytes && !is_mapped) monitor_.give_up("it fills a part of a large tensor");
  const std::size_t mapped = is_mapped ? count / bytes_per_page * bytes_per_page : 0;
  if (is_mapped) map_for_writing(all.first(mapped), repeated);
  for (std::size_t at = mapped; at < count; ++at) all[at] = repeated[at % pattern_size];
  note_written(bytes, count);
}

void SparseRun::note_known(ByteRange range) {
  unknown_.remove(range);
  unset_.remove(range);
}

void SparseRun::note_unset(const void* bytes, std::size_t count) {
  unknown_.remove({bytes, count});
  unset_.add({bytes, count});
}

void SparseRun::note_copied(const void* to, const void* from, std::size_t count) {
  const std::uintptr_t distance =
      reinterpret_cast<std::uintptr_t>(to) - reinterpret_cast<std::uintptr_t>(from);
  std::vector<ByteRange> moved;
  unknown_.for_each(
      [&](ByteRange range) { moved.emplace_back(range.begin + distance, range.end + distance); },
      {from, count});
  note_written(to, count);
  for (const ByteRange range : moved) unknown_.add(range);
}

void SparseRun::begin_launch(std::uint64_t blocks) {
  chooser_.emplace(blocks);
  reaches_.clear();
  reliable_writes_.clear();
  accesses_ = 0;
  has_signals_ = has_unreliable_block_ = false;
}

void SparseRun::count_access(std::size_t count) {
  accesses_ += (count + 3) / 4;
  if (accesses_ > max_accesses) monitor_.give_up("its blocks are too long to simulate");
}

void SparseRun::block_reads(const void* bytes, std::size_t count, bool may_steer) {
  count_access(count);
  if (is_block_astray_ || is_known(bytes, count)) return;
  is_block_unreliable_ = true;
  is_block_astray_ = may_steer;
}

void SparseRun::block_writes(const void* bytes, std::size_t count, const void* whole,
                             std::size_t whole_count) {
  count_access(count);
  const ByteRange range(bytes, count), tensor(whole, whole_count);
  block_writes_.add(range);
  auto reach = std::ranges::find_if(reaches_, [&](const Reach& one) {
    return one.tensor.begin == tensor.begin && one.tensor.end == tensor.end;
  });
  if (reach == reaches_.end()) reach = reaches_.insert(reach, {tensor});
  const std::size_t end = range.end - tensor.begin;
  reach->of_any = std::max(reach->of_any, end);
  if (chooser_->is_at_first()) reach->of_first = reach->of_any;
  if (chooser_->is_at_last()) reach->of_last = std::max(reach->of_last, end);
}

void SparseRun::end_block() {
  has_unreliable_block_ |= is_block_unreliable_;
  if (!is_block_unreliable_)
    block_writes_.for_each([&](ByteRange range) { reliable_writes_.add(range); });
  block_writes_.clear();
  is_block_unreliable_ = is_block_astray_ = has_block_signalled_ = false;
}

std::uint64_t SparseRun::next_block(std::int64_t steps) {
  const std::optional<std::uint64_t> next = chooser_->next(steps, !block_writes_.empty());
  // Blocks that wait for each other may still be running.
  if (!next) return no_block;
  end_block();
  return *next;
}

// Whether the blocks work their way through the tensor, but an overflow keeps them from its end.
// Each may have written what is right for the place, so only the unwritten end shows that.
bool SparseRun::Reach::has_lost_its_end() const {
  const std::size_t size = tensor.end - tensor.begin;
  constexpr std::size_t start_divisor = 64;
  const auto is_at_start = [&](std::size_t end) { return end > 0 && end < size / start_divisor; };
  if (!is_at_start(of_first) || is_at_start(of_any)) return false;
  // The last block is back at the start if offsets wrap.
  if (of_last != 0) return is_at_start(of_last);
  // It may rightly be a spare one. So the writes must also stop just where an offset overflows.
  const std::size_t mark = std::bit_floor(size);
  const std::size_t distance = std::max(of_any, mark) - std::min(of_any, mark);
  return mark > INT32_MAX && distance < (size - of_any) / 4;
}

void SparseRun::end_launch() {
  end_block();
  if (chooser_->has_skipped() && has_signals_)
    monitor_.give_up("a launch that is too large to run whole has atomics or flags");
  if (chooser_->has_skipped() || has_unreliable_block_) {
    unset_.for_each([&](ByteRange range) { unknown_.add(range); });
    for (const Reach& reach : reaches_) unknown_.add(reach.tensor);
  }
  for (const Reach& reach : reaches_) {
    constexpr std::size_t widest_element = 8;
    if (chooser_->has_skipped() && !has_unreliable_block_ && reach.has_lost_its_end())
      unknown_.remove({reach.tensor.end - widest_element, reach.tensor.end});
  }
  reliable_writes_.for_each([&](ByteRange range) { note_known(range); });
}

}  // namespace shapefuzz

// Defines a set of addresses, which is kept as ranges.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory_resource>
#include <utility>

namespace shapefuzz {

struct ByteRange {
  ByteRange(std::uintptr_t first, std::uintptr_t past_last) : begin(first), end(past_last) {}
  ByteRange(const void* bytes, std::size_t count)
      : begin(reinterpret_cast<std::uintptr_t>(bytes)), end(begin + count) {}

  std::uintptr_t begin;
  std::uintptr_t end;
};

class ByteRanges {
 public:
  bool empty() const { return ends_.empty(); }
  void clear() {
    ends_.clear();
    latest_ = ends_.end();
  }

  void add(ByteRange range) {
    if (range.begin == range.end) return;
    const auto reaches = [&](Ends::iterator one) {
      return one != ends_.end() && one->first <= range.begin && range.begin <= one->second;
    };
    // Most writes extend the range that the last one did, or the next.
    if (!reaches(latest_) && latest_ != ends_.end()) ++latest_;
    if (!reaches(latest_)) {
      const auto after = ends_.upper_bound(range.begin);
      latest_ = after != ends_.begin() && reaches(std::prev(after))
                    ? std::prev(after)
                    : ends_.emplace_hint(after, range.begin, range.end);
    }
    latest_->second = std::max(latest_->second, range.end);
    for (auto next = std::next(latest_); next != ends_.end() && next->first <= latest_->second;
         next = ends_.erase(next))
      latest_->second = std::max(latest_->second, next->second);
  }

  void remove(ByteRange range) {
    if (!overlaps(range)) return;
    add(range);
    const ByteRange around(latest_->first, latest_->second);
    ends_.erase(std::exchange(latest_, ends_.end()));
    add({around.begin, range.begin});
    add({range.end, around.end});
  }

  bool overlaps(ByteRange range) const {
    const auto after = ends_.lower_bound(range.end);
    return range.begin != range.end && after != ends_.begin() &&
           std::prev(after)->second > range.begin;
  }

  // Calls `visit` with each range of the set, as far as it lies within `limits`.
  void for_each(auto visit, ByteRange limits = {std::uintptr_t{0}, UINTPTR_MAX}) const {
    auto one = ends_.upper_bound(limits.begin);
    if (one != ends_.begin() && std::prev(one)->second > limits.begin) --one;
    for (; one != ends_.end() && one->first < limits.end; ++one)
      visit(ByteRange(std::max(one->first, limits.begin), std::min(one->second, limits.end)));
  }

 private:
  using Ends = std::pmr::map<std::uintptr_t, std::uintptr_t>;

  // While a kernel runs, the leak check makes each call of malloc slow.
  std::pmr::unsynchronized_pool_resource pool_;
  // The end of each range, by its beginning. No two ranges touch.
  Ends ends_{&pool_};
  Ends::iterator latest_ = ends_.end();
};

}  // namespace shapefuzz

// Implements the structures whose elements depend on each other: indices that are distinct or
// sorted, and offsets. Their values are drawn by construction, since few random lists are valid.

#include <unordered_set>

#include "core/case/structure.hpp"
#include "support/base/random.hpp"

namespace shapefuzz {
namespace {

using Run = std::span<int64_t>;

void store(const Buffer<int64_t>& values, Tensor& tensor) {
  fill_integers(tensor, [&](int64_t position) { return values[position]; });
}

class PromisedIndices final : public Structure {
 public:
  explicit PromisedIndices(const IndexPromises& promises) : promises_(promises) {}

  void draw(Choices& choose, Tensor& tensor, IntegerRange allowed) const override {
    const IntegerRange range = overlap_or_else(allowed, promises_.range);
    Buffer<int64_t> values(tensor.size(), promises_.filler.value_or(0));
    if (!range.empty()) values = draw_in(choose, tensor, window_of(choose, range, tensor.size()));
    if (promises_.filler) place_fillers(choose, values, tensor);
    keep_promises(values, tensor, range);
    store(values, tensor);
  }

  bool admits(const Tensor& tensor) const override {
    const Buffer<int64_t> values = tensor.integers();
    Buffer<int64_t> repaired = values;
    return keep_promises(repaired, tensor, promises_.range) && repaired == values;
  }

  void repair(Tensor& tensor, const Structure& /*before*/) const override {
    Buffer<int64_t> values = tensor.integers();
    keep_promises(values, tensor, promises_.range);
    store(values, tensor);
  }

  IntegerRange range_at(int64_t /*position*/) const override { return promises_.range; }
  bool holds_indices() const override { return true; }

 private:
  using Distinct = IndexPromises::Distinct;

  bool is_filler(int64_t value) const { return value == promises_.filler; }

  // Narrows a range that is far wider than any tensor, such as that of a whole type, in most cases.
  // Otherwise no two values would ever be equal or adjacent.
  static IntegerRange window_of(Choices& choose, IntegerRange range, int64_t count) {
    const bool is_wide = range.high / 2 - range.low / 2 > max_elements;
    const IntegerRange window = range & IntegerRange{-count, 2 * count};
    return is_wide && !choose.chance(30) && window.high - count >= window.low ? window : range;
  }

  Buffer<int64_t> draw_in(Choices& choose, Tensor& tensor, IntegerRange range) const {
    if (promises_.distinct == Distinct::nowhere) {
      indices_in(range)->draw(choose, tensor, range);
      return tensor.integers();
    }
    // An allocator hands out scattered slots, or a run of them from either end.
    enum Pattern : std::uint8_t { scattered, rising, falling };
    const auto pattern = static_cast<Pattern>(choose.weighted({70, 15, 15}));
    Random random(choose.seed());
    Buffer<int64_t> values(tensor.size());
    for (int64_t at = 0; at < tensor.size(); ++at) {
      const int64_t step = range.high - at >= range.low ? at : 0;
      values[at] = pattern == scattered ? random.between(range.low, range.high)
                   : pattern == rising  ? range.low + step
                                        : range.high - step;
    }
    return values;
  }

  // A filler marks padding, which is scattered or at the end of each row.
  void place_fillers(Choices& choose, Buffer<int64_t>& values, const Tensor& tensor) const {
    enum Pattern : std::uint8_t { none, few, half, ends_of_rows, all };
    const int only_fillers = choose.purpose() == Purpose::evidence ? 0 : 5;
    const auto pattern = static_cast<Pattern>(choose.weighted({30, 25, 15, 25, only_fillers}));
    Random random(choose.seed());
    const int64_t length = tensor.rank() == 0 ? 1 : tensor.shape.back();
    for (int64_t at = 0, kept = 0; at < std::ssize(values); ++at) {
      if (at % length == 0) kept = random.between(1, length);
      if (pattern == all || (pattern == ends_of_rows && at % length >= kept) ||
          (pattern == few && random.chance(10)) || (pattern == half && random.chance(50)))
        values[at] = *promises_.filler;
    }
  }

  // Changes as few values as it can. Returns false if the range is too small for them.
  bool keep_promises(Buffer<int64_t>& values, const Tensor& tensor, IntegerRange range) const {
    for (int64_t& value : values) {
      if (is_filler(value)) continue;
      if (range.empty() && !promises_.filler) return false;
      value = range.empty() ? *promises_.filler : std::clamp(value, range.low, range.high);
    }
    const bool is_by_row = promises_.distinct == Distinct::in_each_row && tensor.rank() > 0;
    const std::size_t length = is_by_row ? tensor.shape.back() : values.size();
    for (std::size_t first = 0; first < values.size(); first += length) {
      const Run run = Run(values).subspan(first, length);
      if (promises_.distinct != Distinct::nowhere && !replace_repeats(run, range)) return false;
      if (promises_.sorted) sort(run);
    }
    return true;
  }

  // Gives each repeat the lowest value that is unused, or else the filler.
  bool replace_repeats(Run run, IntegerRange range) const {
    std::unordered_set<int64_t> used(run.size());
    Buffer<int64_t*> repeats;
    for (int64_t& value : run) {
      if (!is_filler(value) && !used.insert(value).second) repeats.push_back(&value);
    }
    // In the range of a whole type, the lowest values are not the simplest.
    int64_t next = range.low < -max_elements && range.high > max_elements ? 0 : range.low;
    Random random(repeats.size());
    for (std::size_t done = 0; done < repeats.size(); ++done) {
      while (next < range.high && (used.contains(next) || is_filler(next))) ++next;
      const bool is_unused = !is_filler(next) && used.insert(next).second;
      if (!is_unused && !promises_.filler) return false;
      // The new values are shuffled among themselves, so that they do not always rise.
      *repeats[done] = is_unused ? next : *promises_.filler;
      std::swap(*repeats[done], *repeats[random.below(done + 1)]);
    }
    return true;
  }

  // Sorts the values around the fillers, which stay where they are.
  void sort(Run run) const {
    Buffer<int64_t> others;
    for (const int64_t value : run) {
      if (!is_filler(value)) others.push_back(value);
    }
    std::ranges::sort(others);
    auto next = others.begin();
    for (int64_t& value : run) {
      if (!is_filler(value)) value = *next++;
    }
  }

  IndexPromises promises_;
};

class Offsets final : public Structure {
 public:
  Offsets(int64_t total, int64_t min_step) : total_(total), min_step_(min_step) {}

  void draw(Choices& choose, Tensor& tensor, IntegerRange /*allowed*/) const override {
    // A batch that decodes has segments of length 1, and perhaps one long segment that prefills.
    enum Pattern : std::uint8_t { uneven, even, one_long, at_tiles, many_empty };
    const auto pattern = static_cast<Pattern>(choose.weighted({45, 15, 20, 10, 10}));
    Random random(choose.seed());
    const int64_t segments = std::max<int64_t>(tensor.size() - 1, 1);
    const int64_t total = std::max<int64_t>(total_, 0);
    const int64_t long_segment = random.between(0, segments - 1);
    const int64_t tile = int64_t{4} << random.between(0, 4);
    Buffer<int64_t> cuts(tensor.size());
    for (int64_t at = 0; at < tensor.size(); ++at) {
      cuts[at] = random.between(0, total);
      if (pattern == even) cuts[at] = at * (total / segments);
      if (pattern == one_long) cuts[at] = at <= long_segment ? at : total - (segments - at);
      if (pattern == at_tiles) cuts[at] -= cuts[at] % tile;
      if (pattern == many_empty && at > 0 && random.chance(60)) cuts[at] = cuts[at - 1];
    }
    if (!cuts.empty()) std::tie(cuts.front(), cuts.back()) = std::pair(0, total);
    store(made_valid(std::move(cuts)), tensor);
  }

  bool admits(const Tensor& tensor) const override {
    const Buffer<int64_t> cuts = tensor.integers();
    const auto rises_too_little = [&](int64_t a, int64_t b) { return b < a || b - a < min_step_; };
    return !cuts.empty() && cuts.front() == 0 && cuts.back() == total_ &&
           std::ranges::adjacent_find(cuts, rises_too_little) == cuts.end();
  }

  void repair(Tensor& tensor, const Structure& /*before*/) const override {
    store(made_valid(tensor.integers()), tensor);
  }

  IntegerRange range_at(int64_t /*position*/) const override { return {0, total_}; }
  bool holds_indices() const override { return true; }

 private:
  Buffer<int64_t> made_valid(Buffer<int64_t> cuts) const {
    if (cuts.empty()) return cuts;
    std::ranges::sort(cuts);
    cuts.front() = 0;
    const int64_t last = std::ssize(cuts) - 1;
    for (int64_t at = 1; at < last; ++at)
      cuts[at] =
          std::max(std::min(cuts[at], total_ - (last - at) * min_step_), cuts[at - 1] + min_step_);
    if (last > 0) cuts.back() = total_;
    return cuts;
  }

  int64_t total_;
  int64_t min_step_;
};

}  // namespace

StructurePtr indices_keeping(const IndexPromises& promises) {
  return make_structure<PromisedIndices>(promises);
}

StructurePtr offsets_to(int64_t total, int64_t min_step) {
  return make_structure<Offsets>(total, min_step);
}

}  // namespace shapefuzz

#include "core/case/structure.hpp"

#include <numeric>

#include "support/base/random.hpp"

namespace shapefuzz {
namespace {

// Returns `count` distinct numbers from 0 to size - 1, in random order.
Buffer<int64_t> sample_without_repeats(int64_t size, int64_t count, Random& random) {
  SHAPEFUZZ_ASSERT(count <= size);
  Buffer<int64_t> order(size);
  std::iota(order.begin(), order.end(), 0);
  for (int64_t i = 0; i < count; ++i) std::swap(order[i], order[random.between(i, size - 1)]);
  order.resize(count);
  return order;
}

// Fills the tensor with indices from `range`, in one of several patterns. With `distinct`, it
// usually avoids repeats if the range is large enough.
void draw_indices(Choices& choose, Tensor& tensor, IntegerRange range, bool distinct) {
  enum Pattern : std::uint8_t {
    positive,
    anywhere,
    all_highest,
    all_lowest,
    ends,
    constant,
    ascending
  };
  const auto pattern = static_cast<Pattern>(choose.weighted({30, 35, 8, 4, 8, 7, 8}));
  Random random(choose.seed());
  const int64_t size = tensor.size();
  const IntegerRange forward = overlap_or_else({.low = 0}, range);

  if (distinct && !choose.chance(15) && forward.low >= 0 && forward.high < max_elements &&
      size <= forward.high - forward.low + 1) {
    const Buffer<int64_t> order =
        sample_without_repeats(forward.high - forward.low + 1, size, random);
    return fill_integers(tensor, [&](int64_t i) {
      const int64_t from_end = forward.low + order[i] + range.low;
      const bool wraps = pattern == anywhere && range.low == -range.high - 1 && random.chance(50);
      return wraps ? from_end : forward.low + order[i];
    });
  }

  const IntegerRange above_zero = overlap_or_else({.low = 1}, range);
  const int64_t repeated = random.between(range.low, range.high);
  fill_integers(tensor, [&](int64_t i) {
    switch (pattern) {
      case positive: return random.between(above_zero.low, above_zero.high);
      case anywhere: return random.between(range.low, range.high);
      case all_highest: return range.high;
      case all_lowest: return range.low;
      case ends: return random.chance(50) ? range.low : range.high;
      case constant: return repeated;
      case ascending: return forward.low + std::min(i, forward.high - forward.low);
    }
  });
}

// A structure in which each element only has to lie in its own range.
class InRange : public Structure {
 public:
  bool admits(const Tensor& tensor) const override {
    for (int64_t position = 0; position < tensor.size(); ++position) {
      if (!range_at(position).contains(tensor.integer(position))) return false;
    }
    return true;
  }

  // An index that was just out of range stays just out of range, since the failure may need that.
  void repair(Tensor& tensor, const Structure& before) const override {
    for (int64_t position = 0; position < tensor.size(); ++position) {
      const int64_t value = tensor.integer(position);
      const IntegerRange old = before.range_at(position);
      const IntegerRange now = range_at(position);
      if (old.contains(value)) {
        if (!now.empty()) tensor.set_integer(position, std::clamp(value, now.low, now.high));
      } else if (value > old.high && value - 1 == old.high) {
        tensor.set_integer(position, now.high + 1);
      } else if (value < old.low && value + 1 == old.low) {
        tensor.set_integer(position, now.low - 1);
      }
    }
  }

  bool holds_indices() const override { return true; }
};

class Indices final : public InRange {
 public:
  Indices(IntegerRange range, IndexHints hints) : range_(range), hints_(hints) {}

  void draw(Choices& choose, Tensor& tensor, IntegerRange allowed) const override {
    IntegerRange range = range_ & allowed;
    if (hints_.mostly_nonzero && range.low == 0 && range.high > 0 && !choose.chance(10))
      range.low = 1;
    draw_indices(choose, tensor, overlap_or_else(range, allowed), hints_.mostly_distinct);
  }

  IntegerRange range_at(int64_t /*position*/) const override { return range_; }

 private:
  IntegerRange range_;
  IndexHints hints_;
};

class IndexTuples final : public InRange {
 public:
  IndexTuples(const Shape& dims, IndexHints hints) : dims_(dims), hints_(hints) {
    SHAPEFUZZ_ASSERT(dims.rank() > 0);
  }

  // Draws one row-major position for each tuple, so that tuples are distinct if positions are.
  void draw(Choices& choose, Tensor& tensor, IntegerRange allowed) const override {
    const int64_t places = dims_.elements();
    if (places == 0) {
      const int64_t longest = std::ranges::max(dims_);
      return Indices({-longest, longest - 1}, hints_).draw(choose, tensor, allowed);
    }
    Tensor flat = Tensor::unset(DType::i64, {tensor.size() / dims_.rank()});
    draw_indices(choose, flat, {allowed.low < 0 ? -places : 0, places - 1}, hints_.mostly_distinct);
    Random random(choose.seed());
    fill_integers(tensor, [&](int64_t position) {
      const int64_t place = flat.integer(position / dims_.rank());
      const int64_t axis = position % dims_.rank();
      const int64_t index = index_at(place < 0 ? place + places : place, dims_)[axis];
      return std::clamp(place < 0 && random.chance(75) ? index - dims_[axis] : index, allowed.low,
                        allowed.high);
    });
  }

  IntegerRange range_at(int64_t position) const override {
    const int64_t dim = dims_[position % dims_.rank()];
    return {-dim, dim - 1};
  }

 private:
  Shape dims_;
  IndexHints hints_;
};

class MaskSelecting final : public Structure {
 public:
  explicit MaskSelecting(int64_t count) : count_(count) {}

  void draw(Choices& choose, Tensor& tensor, IntegerRange allowed) const override {
    Random random(choose.seed());
    fill_integers(tensor, [&](int64_t) { return allowed.low; });
    for (const int64_t position :
         sample_without_repeats(tensor.size(), std::min(count_, tensor.size()), random))
      tensor.set_integer(position, allowed.high);
  }

  bool admits(const Tensor& tensor) const override { return selected_by(tensor) == count_; }

  // Flips elements starting from the back, since shrinking usually keeps the front of a tensor.
  void repair(Tensor& tensor, const Structure& /*before*/) const override {
    int64_t selected = selected_by(tensor);
    for (int64_t position = tensor.size() - 1; position >= 0 && selected != count_; --position) {
      const bool wants_more = selected < count_;
      if ((tensor.integer(position) != 0) == wants_more) continue;
      tensor.set_integer(position, wants_more ? 1 : 0);
      selected += wants_more ? 1 : -1;
    }
  }

  IntegerRange range_at(int64_t /*position*/) const override { return {0, 1}; }
  bool holds_indices() const override { return false; }

 private:
  static int64_t selected_by(const Tensor& mask) {
    return mask.size() - std::ranges::count(mask.as<std::uint8_t>(), 0);
  }

  int64_t count_;
};

}  // namespace

StructurePtr indices_in(IntegerRange range, IndexHints hints) {
  return make_structure<Indices>(range, hints);
}

StructurePtr index_tuples(const Shape& dims, IndexHints hints) {
  return make_structure<IndexTuples>(dims, hints);
}

StructurePtr mask_selecting(int64_t count) { return make_structure<MaskSelecting>(count); }

}  // namespace shapefuzz

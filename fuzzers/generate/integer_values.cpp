#include "fuzzers/generate/integer_values.hpp"

#include <numeric>

#include "fuzzers/generate/masks.hpp"
#include "support/base/random.hpp"

namespace shapefuzz {
namespace {

template <class Next>
void fill(Tensor& tensor, Next next) {
  with_integer_storage(tensor.dtype, [&]<class T>() {
    int64_t position = 0;
    for (T& value : tensor.as<T>()) value = static_cast<T>(next(position++));
  });
}

IntegerRange within(IntegerRange wanted, IntegerRange allowed) {
  const IntegerRange both = wanted & allowed;
  return both.empty() ? allowed : both;
}

IntegerRange integers_in(RealRange range) {
  return {range.low <= -0x1p63 ? INT64_MIN : static_cast<int64_t>(range.low),
          range.high >= 0x1p63 ? INT64_MAX : static_cast<int64_t>(range.high)};
}

// Most distributions are narrow, since a case that overflows is of use to few kernels.
IntegerRange range_for(Distribution distribution, IntegerRange type) {
  const auto root = static_cast<int64_t>(std::sqrt(static_cast<double>(type.high)));
  switch (distribution) {
    case Distribution::positive_integers: return {1, 4};
    case Distribution::unit_interval:
    case Distribution::ties: return {0, 1};
    case Distribution::negative: return {-9, -1};
    case Distribution::counting:
    case Distribution::normal: return {-std::min<int64_t>(root, 100), std::min<int64_t>(root, 100)};
    case Distribution::far_from_zero: return {-root, root};
    // Past what a float holds exactly, for kernels that compute in one.
    case Distribution::large_mean: return {type.high / 64 - 8, type.high / 64 + 8};
    case Distribution::mixed_scales: return {type.low / 2, type.high / 2};
    case Distribution::huge: return type;
    default: return {-4, 4};
  }
}

// The first `count` of 0 to size - 1 in random order.
Buffer<int64_t> sample_without_repeats(int64_t size, int64_t count, Random& random) {
  Buffer<int64_t> order(size);
  std::iota(order.begin(), order.end(), 0);
  for (int64_t i = 0; i < count; ++i) std::swap(order[i], order[random.between(i, size - 1)]);
  order.resize(count);
  return order;
}

}  // namespace

int64_t draw_element(Choices& choose, int64_t size) {
  const int place = choose.weighted({2, 3, 2, 4});
  const int64_t anywhere = choose.seed();
  if (size == 0 || place == 0) return 0;
  if (place == 1) return size - 1;
  return size - 1 - anywhere % (place == 2 ? std::min<int64_t>(size, 16) : size);
}

void draw_integers(Choices& choose, Tensor& tensor, Distribution distribution, IntegerRange allowed,
                   const Domain& domain) {
  Random random(choose.seed());
  if (domain.defined && !choose.risk(5)) allowed = within(integers_in(*domain.defined), allowed);
  IntegerRange range = within(range_for(distribution, range_of(tensor.dtype)), allowed);
  if (domain.mostly_positive && !choose.risk(12)) range = within({.low = 0}, range);
  const bool avoids_zero = domain.mostly_nonzero && allowed.contains(1) && !choose.risk(12);
  const bool is_mostly_units = domain.factors > 1 && allowed.contains(1) && !choose.risk(5);
  if (is_mostly_units) range = within({-9, 9}, range);
  fill(tensor, [&](int64_t) -> int64_t {
    if (is_mostly_units && random.below(domain.factors) >= 3)
      return range.low < 0 && random.chance(50) ? -1 : 1;
    const int64_t value = random.between(range.low, range.high);
    return avoids_zero && value == 0 ? 1 : value;
  });
  const int count = choose.purpose() == Purpose::evidence ? choose.weighted({1, 0, 0})
                                                          : choose.weighted({84, 12, 4});
  for (int left = count; left > 0; --left) {
    const int64_t value = choose.one_of<int64_t>(
        {0, allowed.high, allowed.low, -1, 1, allowed.high - (allowed.high > 0 ? 1 : 0)});
    const int64_t position = draw_element(choose, tensor.size());
    if (tensor.size() > 0 && allowed.contains(value)) tensor.set_integer(position, value);
  }
}

void draw_positions(Choices& choose, Tensor& tensor, IntegerRange range, bool distinct) {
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
  const IntegerRange forward = within({.low = 0}, range);

  if (distinct && !choose.chance(15) && forward.low >= 0 && forward.high < max_elements &&
      size <= forward.high - forward.low + 1) {
    const Buffer<int64_t> order =
        sample_without_repeats(forward.high - forward.low + 1, size, random);
    return fill(tensor, [&](int64_t i) {
      const int64_t from_end = forward.low + order[i] + range.low;
      const bool wraps = pattern == anywhere && range.low == -range.high - 1 && random.chance(50);
      return wraps ? from_end : forward.low + order[i];
    });
  }

  const IntegerRange above_zero = within({.low = 1}, range);
  const int64_t repeated = random.between(range.low, range.high);
  fill(tensor, [&](int64_t i) {
    switch (pattern) {
      case positive: return random.between(above_zero.low, above_zero.high);
      case anywhere: return random.between(range.low, range.high);
      case all_highest: return range.high;
      case all_lowest: return range.low;
      case ends: return random.chance(50) ? range.low : range.high;
      case constant: return repeated;
      default: return forward.low + std::min(i, forward.high - forward.low);
    }
  });
}

void draw_tuples(Choices& choose, Tensor& tensor, const Shape& dims, bool may_be_negative,
                 bool distinct) {
  const int64_t places = dims.elements();
  Tensor flat = Tensor::unset(DType::i64, {tensor.size() / dims.rank()});
  draw_positions(choose, flat, {may_be_negative ? -places : 0, places - 1}, distinct);
  Random random(choose.seed());
  fill(tensor, [&](int64_t i) {
    const int64_t place = flat.integer(i / dims.rank());
    const int64_t axis = i % dims.rank();
    const int64_t index = index_at(place < 0 ? place + places : place, dims)[axis];
    return place < 0 && random.chance(75) ? index - dims[axis] : index;
  });
}

void draw_mask(Choices& choose, Tensor& tensor, IntegerRange allowed,
               std::optional<int64_t> true_count) {
  const std::optional<int> percent = draw_mask_percent(choose, {50, 0, 100, 90, 10, 50});
  Random random(choose.seed());
  if (true_count && *true_count <= tensor.size() && allowed.low < allowed.high) {
    fill(tensor, [](int64_t) { return 0; });
    for (const int64_t position : sample_without_repeats(tensor.size(), *true_count, random))
      tensor.set_integer(position, 1);
    return;
  }
  if (percent) {
    fill(tensor, [&](int64_t) { return random.chance(*percent) ? allowed.high : allowed.low; });
    return;
  }
  // True keeps an element in attention, and hides it in a masked fill.
  const bool is_live_true = random.chance(70);
  const Buffer<std::uint8_t> live = draw_live(random, tensor.shape);
  fill(tensor,
       [&](int64_t i) { return (live[i] != 0) == is_live_true ? allowed.high : allowed.low; });
}

}  // namespace shapefuzz

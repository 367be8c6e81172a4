#include "fuzzers/generate/integer_values.hpp"

#include <numeric>

#include "fuzzers/generate/masks.hpp"
#include "support/base/random.hpp"

namespace shapefuzz {
namespace {

IntegerRange integers_in(RealRange range) {
  return {range.low <= -0x1p63 ? INT64_MIN : static_cast<int64_t>(range.low),
          range.high >= 0x1p63 ? INT64_MAX : static_cast<int64_t>(range.high)};
}

// Returns the range of integers that stands for a distribution. Most ranges are narrow, since few
// kernels define the result of a case that overflows.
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
    // In a wide type, these are more than a float holds exactly, which exposes kernels that compute
    // in floats.
    case Distribution::large_mean: return {type.high / 64 - 8, type.high / 64 + 8};
    case Distribution::mixed_scales: return {type.low / 2, type.high / 2};
    case Distribution::huge: return type;
    case Distribution::small_integers:
    case Distribution::ramp:
    case Distribution::cancelling:
    case Distribution::subnormal:
    case Distribution::special:
    case Distribution::sparse:
    case Distribution::masked: return {-4, 4};
  }
}

}  // namespace

int64_t draw_element(Choices& choose, int64_t size) {
  // The places are, by number: the first element, the last, one of the last 16, and any.
  const int place = choose.weighted({2, 3, 2, 4});
  const int64_t anywhere = choose.seed();
  if (size == 0 || place == 0) return 0;
  if (place == 1) return size - 1;
  return size - 1 - anywhere % (place == 2 ? std::min<int64_t>(size, 16) : size);
}

void draw_integers(Choices& choose, Tensor& tensor, Distribution distribution, IntegerRange allowed,
                   const Domain& domain) {
  Random random(choose.seed());
  if (domain.defined && !choose.risk(5))
    allowed = overlap_or_else(integers_in(*domain.defined), allowed);
  IntegerRange range = overlap_or_else(range_for(distribution, range_of(tensor.dtype)), allowed);
  if (domain.is_quantized && random.chance(60)) range = allowed;
  if (domain.mostly_positive && !choose.risk(12)) range = overlap_or_else({.low = 0}, range);
  const bool avoids_zero = domain.mostly_nonzero && allowed.contains(1) && !choose.risk(12);
  // When many values are multiplied, all but about three are 1 or -1, so that the product seldom
  // overflows.
  const bool is_mostly_units = domain.factors > 1 && allowed.contains(1) && !choose.risk(5);
  if (is_mostly_units) range = overlap_or_else({-9, 9}, range);
  fill_integers(tensor, [&](int64_t) -> int64_t {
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

void draw_mask(Choices& choose, Tensor& tensor, IntegerRange allowed) {
  const std::optional<int> percent = draw_mask_percent(choose, {50, 0, 100, 90, 10, 50});
  Random random(choose.seed());
  if (percent) {
    fill_integers(tensor,
                  [&](int64_t) { return random.chance(*percent) ? allowed.high : allowed.low; });
    return;
  }
  // True means "keep" in an attention mask and "hide" in a masked fill, so both senses are drawn.
  const bool is_live_true = random.chance(70);
  const Buffer<std::uint8_t> live = draw_live(random, tensor.shape);
  fill_integers(tensor, [&](int64_t i) {
    return (live[i] != 0) == is_live_true ? allowed.high : allowed.low;
  });
}

}  // namespace shapefuzz

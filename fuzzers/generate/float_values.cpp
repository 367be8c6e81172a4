#include "fuzzers/generate/float_values.hpp"

#include <shapefuzz/vectorized.hpp>
#include "fuzzers/generate/integer_values.hpp"
#include "fuzzers/generate/masks.hpp"
#include "support/base/random.hpp"

namespace shapefuzz {
namespace {

// Sets each value to `next(random, index)`. The loop uses a local copy of the generator, so that
// its state stays in a register and the loop can be vectorized.
template <class Next>
void fill(std::span<double> values, Random& shared, Next next) {
  vectorized([&] {
    Random random = shared;
    double* const first = values.data();
    const Next own = next;
    for (int i = 0, size = static_cast<int>(values.size()); i < size; ++i)
      first[i] = own(random, i);
    shared = random;
  });
}

// Draws an integer from `low` to `high`. It uses 32-bit arithmetic, which vector units can multiply
// and convert.
double integer_between(Random& random, int low, int high) {
  return low +
         static_cast<int>((random.bits() >> 32) * static_cast<std::uint32_t>(high - low + 1) >> 32);
}

bool chance(Random& random, int percent) { return integer_between(random, 0, 99) < percent; }

double any_of(Random& random, std::initializer_list<double> values) {
  return values.begin()[random.below(values.size())];
}

// Fills with zeros and a few ones, whose sum is exact even in the tensor's own type. If the range
// excludes 0 or 1, the nearest values that it allows are used.
void fill_sparse(std::span<double> values, const Tensor& tensor, const RealRange& range,
                 const Domain& domain, Random& random) {
  const auto terms = static_cast<double>(std::max<int64_t>(terms_of(tensor, domain), 2));
  // `live` is the expected number of nonzero terms in a sum. Many make it likelier that a term
  // which the kernel loses is nonzero. Few keep the error bound tight if the sum is scaled, or its
  // terms are not integers.
  const double max_live = std::min(terms, 1 / format_of(tensor.dtype).unit_roundoff) / 2;
  const double live = random.chance(35) ? max_live : std::pow(max_live, random.uniform());
  // A product of two inputs is nonzero only if both are, so each needs the square root of the
  // density.
  const double density = domain.is_paired ? std::sqrt(live / terms) : live / terms;
  const double zero = std::clamp(0.0, range.low, range.high);
  const double one = std::clamp(range.high > 0 ? zero + 1 : zero - 1, range.low, range.high);
  const double other = random.chance(50) && -one >= range.low && -one <= range.high ? -one : one;
  fill(values, random, [=](Random& own, int) {
    const double ticket = own.uniform();
    return ticket >= density ? zero : ticket < density / 2 ? one : other;
  });
  // Loops are most often wrong at their ends, so half of the tensors get a nonzero value at one end
  // of every line.
  if (values.empty() || tensor.rank() == 0 || !random.chance(50)) return;
  const int axis = domain.line_axis < 0 ? domain.line_axis + tensor.rank() : domain.line_axis;
  const int64_t slab = tensor.shape.from(axis).elements();
  const int64_t stride = slab / tensor.dim(axis);
  for (int64_t first = 0; first < tensor.size(); first += slab) {
    for (int64_t line = first; line < first + stride; ++line)
      values[random.chance(30) ? line : line + slab - stride] = one;
  }
}

// Fills with attention scores after masking: live elements are normal, and hidden ones are -inf or
// a very low number.
void fill_masked(std::span<double> values, const Tensor& tensor, const ValueLimits& limits,
                 const Domain& domain, Random& random) {
  // Models also mask with -10000, but a 16-bit type rounds that too coarsely for the line to be
  // judged.
  const double finite = !is_narrow_float(tensor.dtype) && random.chance(50) ? -10000 : -100;
  const double wanted = limits.finite || random.chance(15) ? finite : -INFINITY;
  // With hidden scores this far below the live ones, a million of them weigh less in a softmax than
  // 1% of one live score.
  constexpr double gap = 20;
  const auto [low, high] = limits.reals;
  const double hidden = std::max(std::min(wanted, high - gap), low);
  const double centre = std::min(std::max(hidden + gap, 0.0), high);
  const Buffer<std::uint8_t> live = draw_live(random, tensor.shape, domain.line_axis);
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = live[i] != 0 ? std::clamp(centre + random.normal(), low, high) : hidden;
}

void fill_distribution(std::span<double> values, Distribution distribution, const Tensor& tensor,
                       const ValueLimits& limits, const Domain& domain, Random& random) {
  const FloatFormat format = format_of(tensor.dtype);
  const double sign = random.chance(50) ? 1 : -1;
  const auto each = [&](auto next) { fill(values, random, next); };
  switch (distribution) {
    case Distribution::counting:
      // The period is a prime, so that rows of any usual width differ.
      return each([](Random&, int i) { return static_cast<double>(i % 251 + 1); });
    case Distribution::small_integers:
      return each([=](Random& own, int) { return integer_between(own, -4, 4); });
    case Distribution::positive_integers: {
      const auto highest = static_cast<int>(random.between(1, 4));
      return each([=](Random& own, int) { return integer_between(own, 1, highest); });
    }
    case Distribution::normal: {
      const double scale = any_of(random, {1, 1, 1, 4, 0.01, 16});
      return each([=](Random& own, int) { return scale * own.normal(); });
    }
    case Distribution::unit_interval: return each([=](Random& own, int) { return own.uniform(); });
    case Distribution::negative: {
      const double top = any_of(random, {0, -1, -20, -120, -1000});
      return each([=](Random& own, int) { return top - 4 * own.uniform(); });
    }
    case Distribution::far_from_zero: {
      const double scale = any_of(random, {30, 100, 300, 1e4, std::sqrt(format.largest)});
      return each([=](Random& own, int) { return scale * own.normal(); });
    }
    case Distribution::large_mean: {
      const double mean =
          sign * std::min(any_of(random, {100, 1000, 1e4, 1e6, 1e9}), 0.25 / format.unit_roundoff);
      const double spread = any_of(random, {1, 1, 0.1});
      return each([=](Random& own, int) { return mean + spread * own.normal(); });
    }
    case Distribution::ties: {
      // Multiples of 0.5 are ties for rounding, and repeated values are ties for comparisons.
      const double first = random.chance(50) ? integer_between(random, -7, 7) / 2 : random.normal();
      const double second = any_of(random, {first, -first, 0, first + 1});
      return each([=](Random& own, int) { return chance(own, 50) ? first : second; });
    }
    case Distribution::ramp: {
      const double step = sign * any_of(random, {1, 0.125, 0.01, 10});
      const double start = any_of(random, {0, -step * static_cast<double>(values.size()) / 2});
      return each([=](Random&, int i) { return start + step * static_cast<double>(i); });
    }
    case Distribution::cancelling: {
      const double scale = any_of(random, {10, 1000, 0.01 / format.unit_roundoff});
      return each([=](Random& own, int i) {
        return i % 2 == 0 ? scale * own.normal() : own.normal() - values[i - 1];
      });
    }
    case Distribution::mixed_scales: {
      const int widest = random.chance(70) ? 12 : std::ilogb(format.largest) - 2;
      return each([=](Random& own, int) {
        const double normal = own.normal();
        const int exponent = 1023 + static_cast<int>(integer_between(own, -widest, widest));
        return normal * std::bit_cast<double>(static_cast<std::uint64_t>(exponent) << 52);
      });
    }
    case Distribution::subnormal: {
      // The square root gives products that underflow.
      const double scale = any_of(random, {format.smallest_normal / 2, format.smallest * 8,
                                           std::sqrt(format.smallest_normal) / 4});
      return each([=](Random& own, int) { return scale * own.normal(); });
    }
    case Distribution::huge: {
      const double scale = format.largest * any_of(random, {1, 0.25, 0.001});
      const double min_fraction = any_of(random, {-1, 0.5});
      return each([=](Random& own, int) {
        return sign * scale * (min_fraction + (1 - min_fraction) * own.uniform());
      });
    }
    case Distribution::special: {
      const double special = any_of(random, {-INFINITY, -INFINITY, INFINITY, NAN});
      const auto percent = static_cast<int>(random.between(2, 60));
      const int64_t run =
          random.chance(40) ? random.between(1, static_cast<int64_t>(values.size()) + 1) : 0;
      return each([=](Random& own, int i) {
        const bool is_special = run > 0 ? (i < run) == (sign > 0) : chance(own, percent);
        return is_special ? special : own.normal();
      });
    }
    case Distribution::sparse: return fill_sparse(values, tensor, limits.reals, domain, random);
    case Distribution::masked: return fill_masked(values, tensor, limits, domain, random);
  }
}

int64_t position_near_ends(Random& random, int64_t length) {
  constexpr int64_t tail = 16;
  if (random.chance(50)) return length - 1 - (random.chance(70) ? 0 : random.below(tail));
  return random.chance(40) ? 0 : random.below(length);
}

// Returns the smallest and the largest of some finite values. Keeping several of each lets the loop
// be vectorized.
std::pair<double, double> extremes_of(std::span<const double> values) {
  constexpr std::size_t lanes = 8;
  std::array<double, lanes> low, high;
  low.fill(values[0]);
  high.fill(values[0]);
  const auto take = [&](std::size_t lane, double value) {
    low[lane] = value < low[lane] ? value : low[lane];
    high[lane] = value > high[lane] ? value : high[lane];
  };
  std::size_t at = 0;
  for (; at + lanes <= values.size(); at += lanes) {
    for (std::size_t lane = 0; lane < lanes; ++lane) take(lane, values[at + lane]);
  }
  for (; at < values.size(); ++at) take(0, values[at]);
  return {std::ranges::min(low), std::ranges::max(high)};
}

// Gives every line a new largest and a new smallest value, most often near its ends. The maximum of
// a line shows only whether one element was read, and by chance that is seldom among the last few.
void place_extremes(std::span<double> values, const Shape& shape, int line_axis, Random& random) {
  // In a shorter line, chance puts them everywhere soon enough.
  constexpr int64_t min_length = 32;
  if (values.empty() || shape.rank() == 0) return;
  const int axis = line_axis < 0 ? line_axis + shape.rank() : line_axis;
  const int64_t length = shape[axis];
  if (length < min_length) return;
  const auto [low, high] = extremes_of(values);
  const double step = low == std::trunc(low) && high == std::trunc(high) ? 1 : (high - low) / 8;
  const int64_t slab = shape.from(axis).elements();
  const int64_t stride = slab / length;
  for (int64_t first = 0; first < std::ssize(values); first += slab) {
    for (int64_t line = first; line < first + stride; ++line) {
      const int64_t lowest = position_near_ends(random, length);
      const int64_t highest = position_near_ends(random, length);
      values[line + stride * lowest] = low - step;
      values[line + stride * (highest == lowest ? (highest + length - 1) % length : highest)] =
          high + step;
    }
  }
}

// Whether the distribution draws finite values in no particular order.
bool is_unordered(Distribution distribution) { return distribution <= Distribution::ties; }

// Draws a value at which rounding, an integer conversion or an exponential changes behaviour, or
// the representable number on either side of it.
double near_a_boundary_value(Choices& choose, DType dtype) {
  const FloatFormat format = format_of(dtype);
  const double boundary = round_to(
      dtype, std::min(format.largest / 2,
                      choose.one_of<double>({0.5, 1, 1.5, 2, 128, 256, 0x1p15, 0x1p31, 0x1p63,
                                             0.5 / format.unit_roundoff, 1 / format.unit_roundoff,
                                             std::sqrt(format.largest), std::log(format.largest),
                                             -std::log(format.smallest_normal)})));
  const double size =
      choose.one_of({boundary, -next_above(dtype, -boundary), next_above(dtype, boundary)});
  return choose.chance(35) ? -size : size;
}

// Overwrites up to three elements with hard values, such as NaN or the type's largest number. A
// case that is drawn for evidence gets none.
void place_hard_elements(Choices& choose, std::span<double> values, DType dtype,
                         const RealRange& range) {
  const FloatFormat format = format_of(dtype);
  const int count = choose.purpose() == Purpose::evidence ? choose.weighted({1, 0, 0, 0})
                                                          : choose.weighted({72, 18, 6, 4});
  for (int left = count; left > 0; --left) {
    const double value =
        choose.chance(20)
            ? near_a_boundary_value(choose, dtype)
            : choose.one_of<double>({0, NAN, range.high, range.low, -0.0, 1, -1, 100, -100,
                                     format.largest, -format.largest, format.smallest_normal,
                                     format.smallest, 0.5 / format.unit_roundoff});
    const int64_t position = draw_element(choose, static_cast<int64_t>(values.size()));
    if (!values.empty()) values[position] = value;
  }
}

// Brings every value into `range`: by negating it if that is enough, and otherwise by drawing it
// again. An integer stays an integer if the range is wide enough. With `keeps_specials`, NaN and
// infinity are left as they are.
void bring_into_range(std::span<double> values, RealRange range, const FloatFormat& format,
                      Random& random, bool keeps_specials = false) {
  range = {std::max(range.low, -format.largest), std::min(range.high, format.largest)};
  const bool is_whole_type = range.low == -format.largest && range.high == format.largest;
  const bool is_all_inside = vectorized([values, range] {
    int64_t inside = 0;
    for (const double value : values) inside += value >= range.low && value <= range.high ? 1 : 0;
    return inside == std::ssize(values);
  });
  if (is_all_inside) return;
  for (double& value : values) {
    if (value >= range.low && value <= range.high) continue;
    if (keeps_specials && !std::isfinite(value)) continue;
    const double share = random.uniform();
    double inside = is_whole_type ? random.normal() : range.low * (1 - share) + range.high * share;
    if (-value >= range.low && -value <= range.high) inside = -value;
    if (value == std::trunc(value) && range.high - range.low >= 2) inside = std::round(inside);
    value = std::clamp(inside, range.low, range.high);
  }
}

// Moves magnitudes towards 1 by taking a root, so that a product of `factors` values neither
// overflows nor underflows.
void shrink_factors(std::span<double> values, int64_t factors, const FloatFormat& format) {
  double widest = 0;
  for (const double value : values) {
    if (value != 0 && std::isfinite(value))
      widest = std::max(widest, std::fabs(std::log(std::fabs(value))));
  }
  const double power = std::log(format.largest) / 2 / (widest * static_cast<double>(factors));
  if (power >= 1) return;
  for (double& value : values)
    value = value == 0 ? 1 : std::copysign(std::pow(std::fabs(value), power), value);
}

// Brings the values into a small float's range. Most distributions reach far beyond it, and would
// leave little but its largest number.
void fit_to_small_float(std::span<double> values, DType dtype, Random& random) {
  bring_into_range(values, {}, format_of(dtype), random, true);
  if (!info_of(dtype).is_only_an_exponent()) return;
  for (double& value : values) value = value == 0 ? 1 : std::fabs(value);
}

// Turns the values into an additive mask: some become -inf or a very low number, and in half of the
// tensors the rest become 0.
void apply_additive_mask(Choices& choose, std::span<double> values, const Shape& shape,
                         const ValueLimits& limits, Random& random) {
  const std::optional<int> percent = draw_mask_percent(choose, {0, 50, 10, 90, 100});
  constexpr double finite_mask = -10000;
  const double drawn = choose.one_of<double>({-INFINITY, -INFINITY, -INFINITY, finite_mask});
  const double masked = limits.finite ? std::max(finite_mask, limits.reals.low) : drawn;
  const bool has_only_zeros_besides = choose.chance(50);
  const Buffer<std::uint8_t> live = percent ? Buffer<std::uint8_t>() : draw_live(random, shape);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const bool is_masked = percent ? random.chance(*percent) : live[i] == 0;
    values[i] = is_masked ? masked : has_only_zeros_besides ? 0 : values[i];
  }
}

}  // namespace

void draw_floats(Choices& choose, Tensor& tensor, Distribution distribution,
                 const ValueLimits& limits, const Domain& domain) {
  const FloatFormat format = format_of(tensor.dtype);
  Random random(choose.seed());
  Buffer<double> values(tensor.size());
  fill_distribution(values, distribution, tensor, limits, domain, random);
  if (is_unordered(distribution) && !domain.is_paired &&
      random.chance(choose.purpose() == Purpose::evidence ? 90 : 20))
    place_extremes(values, tensor.shape, domain.line_axis, random);
  if (is_small_float(tensor.dtype)) fit_to_small_float(values, tensor.dtype, random);
  // Each hint is ignored in a small percentage of tensors, so that values outside it are tested
  // too.
  if ((domain.mostly_positive || domain.is_scale) && !choose.risk(12)) {
    for (double& value : values) value = std::fabs(value);
  }
  if ((domain.mostly_nonzero || domain.is_scale) && !choose.risk(12))
    std::replace(values.begin(), values.end(), 0.0, 1.0);
  if (domain.factors > 1 && !choose.risk(10)) shrink_factors(values, domain.factors, format);
  place_hard_elements(choose, values, tensor.dtype, limits.reals);
  if (domain.decidable && !choose.risk(25))
    bring_into_range(values, *domain.decidable, format, random, true);
  if (domain.defined && !choose.risk(5)) bring_into_range(values, *domain.defined, format, random);
  if (domain.mostly_whole && !choose.risk(5)) {
    for (double& value : values) value = std::round(value);
  }
  if (domain.is_scale && random.chance(30)) {
    for (double& value : values) value = std::exp2(std::logb(value));
  }
  if (domain.is_additive_mask) apply_additive_mask(choose, values, tensor.shape, limits, random);
  if (limits.finite) {
    bring_into_range(values, limits.reals, format, random);
  } else if (limits.excludes_nan) {
    const auto is_ruled_out = [range = limits.reals](double value) {
      return !std::isfinite(value) && value != range.low && value != range.high;
    };
    std::ranges::replace_if(values, is_ruled_out, 0.0);
    bring_into_range(values, limits.reals, format, random, true);
  }

  if (is_small_float(tensor.dtype)) {
    for (double& value : values) value = saturated(tensor.dtype, value);
  }
  with_float_storage(tensor.dtype, [&]<class T>() {
    vectorized([from = std::span(values), to = tensor.as<T>().data()] {
      for (std::size_t i = 0; i < from.size(); ++i) to[i] = T(from[i]);
    });
  });
}

}  // namespace shapefuzz

#include "fuzzers/generate/random_source.hpp"

#include <bit>
#include <cmath>
#include <numeric>

namespace shapefuzz {

RandomSource::RandomSource(Random& random, Volume volume, std::span<const int64_t> hints)
    : random_(random),
      volume_(volume),
      hints_(hints),
      has_zeros_(random.chance(12)),
      has_one_long_dim_(random.chance(45)),
      fills_ranges_(volume.count >= 1024 && random.chance(volume.count == 1024 ? 40 : 90)) {}

int64_t RandomSource::answer(const Request& request) {
  if (request.kind == Request::Kind::dim) return previous_dim_ = draw_dim(request);
  if (request.kind != Request::Kind::option) return random_.between(0, request.range.max);

  int64_t ticket =
      random_.between(0, std::reduce(request.weights.begin(), request.weights.end()) - 1);
  int64_t option = 0;
  while (option < request.range.max && (ticket -= request.weights[option]) >= 0) ++option;
  return option;
}

int64_t RandomSource::draw_dim(const Request& request) {
  if (!request.listed.empty()) return draw_listed(request);
  const auto [min, max, step, tile] = request.range;
  const int64_t max_dim = std::min(room(request), max);
  if (has_zeros_ && random_.chance(40)) return min;
  // No padding and a stride of 1 are the usual settings, and often have code of their own.
  if (request.is_setting && random_.chance(40)) return min;
  // Kernels also break at the upper limit that their signature states.
  if (max == max_dim && random_.chance(10)) return max - random_.between(0, 1);
  if (fills_ranges_ && max == max_dim && max >= 8)
    return random_.between(std::max(min, max / 2), max);

  const int64_t limit = std::min(share_of_room(request) * unit_of(request), max);
  const int64_t dim = dim_up_to(limit, max_dim);
  if (dim == 0 || dim >= std::max(min, step)) return dim;
  // The dim is below the range, so it is read as a number of steps into the range. Clamping would
  // give the same smallest dim every time.
  const int64_t steps = std::min(dim, std::max<int64_t>(limit / step, 2));
  return (min > 0 ? min : step) + (random_.chance(70) ? (steps - 1) * step : 0);
}

// Each listed value is likely to have code of its own in the kernel, so those near the smallest are
// drawn even if they exceed the volume.
int64_t RandomSource::draw_listed(const Request& request) {
  constexpr int64_t always_within_reach = 4;
  const std::span<const int64_t> listed = request.listed;
  const int64_t reach = std::max(room(request), always_within_reach * request.range.tile);
  const int64_t count = std::ranges::upper_bound(listed, reach) - listed.begin();
  return listed[random_.between(0, std::max<int64_t>(count - 1, 0))];
}

// Returns how much of the remaining volume this dim may use, in the volume's unit. The rest is left
// for the dims that are still to be drawn.
int64_t RandomSource::share_of_room(const Request& request) {
  const int64_t all = units_left(request);
  const int dims_left = request.dims_to_come + 1;
  if (has_one_long_dim_) {
    if (long_dim_is_drawn_ || random_.below(dims_left) != 0) return std::min<int64_t>(all, 3);
    long_dim_is_drawn_ = true;
    return all;
  }
  const double share =
      dims_left == 1 ? 1 : std::min(1.0, (0.4 + 1.2 * random_.uniform()) / dims_left);
  return std::max<int64_t>(std::lround(std::pow(static_cast<double>(all), share)), 2);
}

// Draws a dim: 1, the previous dim, a hint, a value near a vector width, or any value up to
// `limit`. The previous dim and a hint may exceed `limit`, but must be within `room`.
int64_t RandomSource::dim_up_to(int64_t limit, int64_t room) {
  if (limit <= 1) return limit;
  const int64_t roll = random_.between(0, 99);
  if (roll < 8) return 1;
  if (roll < 14 && previous_dim_ > 0 && previous_dim_ <= room) return previous_dim_;
  if (roll < 26 && !hints_.empty()) {
    const int64_t hint = hints_[random_.below(hints_.size())];
    if (hint <= room) return random_.chance(60) ? hint : hint + random_.between(-1, 1);
  }
  if (roll < 56 && limit >= 4) return near_a_width(limit);
  return random_.between(1, random_.chance(75) ? limit : std::max<int64_t>(limit / 8, 2));
}

// Draws a multiple of a power of two (4 or more), plus -1, 0 or 1.
int64_t RandomSource::near_a_width(int64_t limit) {
  const int widest = std::bit_width(static_cast<std::uint64_t>(limit)) - 1;
  const int power = random_.chance(60) ? std::max<int>(widest - random_.between(0, 2), 2)
                                       : random_.between(2, widest);
  const int64_t multiple = random_.chance(55) ? 1 : random_.between(1, limit >> power);
  return (multiple << power) + random_.between(-1, 1);
}

MutatingSource::MutatingSource(std::span<const int64_t> parent, Random& random, Volume volume,
                               std::span<const int64_t> hints)
    : RandomSource(random, volume, hints),
      parent_(parent),
      forced_mutation_(random.below(parent_.size() + 1)) {}

int64_t MutatingSource::answer(const Request& request) {
  const std::size_t index = next_++;
  if (index >= parent_.size()) return RandomSource::answer(request);
  const int64_t inherited = parent_[index];
  const bool is_dim = request.kind == Request::Kind::dim;
  // An earlier mutation, such as a change of rank, may have shifted the recording. The parent's
  // value then belongs to another request, and is dropped if it is out of range.
  if (inherited > (is_dim ? std::max(room(request), request.range.min) : request.range.max))
    return RandomSource::answer(request);
  if (index != forced_mutation_ && !random_.chance(is_dim ? 25 : 10)) return inherited;
  if (!is_dim || random_.chance(50)) return RandomSource::answer(request);
  return random_.chance(70) ? inherited + random_.between(-2, 2) * request.range.step
                            : inherited * 2;
}

}  // namespace shapefuzz

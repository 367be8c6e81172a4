#include "core/case/choices.hpp"

namespace shapefuzz {

int64_t Choices::ask(const Request& request) {
  const auto [min, max, step, tile] = request.range;
  int64_t value = std::clamp(source_.answer(request), min, max);
  if (step > 1) {
    value = min + (value - min + step - 1) / step * step;
    if (value > max) value -= step;
  }
  if (!request.listed.empty())
    value = *std::lower_bound(request.listed.begin(), request.listed.end() - 1, value);
  recording_.push_back({request.kind, value});
  return value;
}

int64_t Choices::integer(int64_t low, int64_t high) {
  return low >= high ? low : low + ask({.range = {.max = high - low}});
}

int Choices::weighted(std::span<const int> weights) {
  return static_cast<int>(ask({.kind = Request::Kind::option,
                               .range = {.max = static_cast<int64_t>(weights.size()) - 1},
                               .weights = weights}));
}

bool Choices::costly_chance(int percent) {
  const std::array weights = {100 - percent, percent};
  return ask({.kind = Request::Kind::option,
              .range = {.max = 1},
              .weights = weights,
              .is_costly = true}) == 1;
}

std::uint32_t Choices::seed() {
  return static_cast<std::uint32_t>(
      ask({.kind = Request::Kind::seed, .range = {.max = UINT32_MAX}}));
}

int64_t Choices::dim(DimRange range, std::span<const int64_t> listed, bool is_setting) {
  planned_dims_ = std::max(planned_dims_ - 1, 0);
  const int64_t max_tiles = std::max<int64_t>(static_cast<int64_t>(max_volume / tiles_), 1);
  range.max = std::max(range.min, std::min(range.max, max_tiles * range.tile));
  const int64_t value = ask({.kind = Request::Kind::dim,
                             .range = range,
                             .volume = volume_,
                             .tiles = tiles_,
                             .dims_to_come = planned_dims_,
                             .listed = listed,
                             .is_setting = is_setting});
  // A dim with only one possible value, such as the product of two others, is not charged to the
  // size budget.
  if (range.min < range.max && value > 0) {
    volume_ = std::min(volume_ * value, max_volume);
    tiles_ *= static_cast<double>(value) / static_cast<double>(range.tile);
  }
  return value;
}

int Choices::rank(RankRange range) {
  // These are the weights of ranks 0 to 8.
  constexpr std::array<int, max_rank + 1> weights = {4, 18, 32, 24, 12, 5, 3, 2, 1};
  const int count = std::max(range.max_rank - range.min_rank + 1, 1);
  return range.min_rank + weighted(std::span(weights).subspan(range.min_rank, count));
}

Shape Choices::dims(int rank) {
  plan_dims(rank);
  Shape shape;
  for (int axis = 0; axis < rank; ++axis) shape.push_back(dim());
  return shape;
}

int64_t Choices::axis(int rank) { return either_sign(integer(0, rank - 1), rank); }

Shape Choices::broadcast_from(const Shape& full) {
  if (!chance(50)) return full;
  Shape shape = full.from(chance(40) ? static_cast<int>(integer(0, full.rank())) : 0);
  for (int64_t& dim : shape) {
    if (chance(35)) dim = 1;
  }
  return shape;
}

Buffer<int64_t> values_of(const Recording& recording) {
  Buffer<int64_t> values;
  values.reserve(recording.size());
  for (const Choice& choice : recording) values.push_back(choice.value);
  return values;
}

std::size_t encode(const Recording& recording, std::span<std::uint8_t> bytes) {
  // A value has at most 63 bits, and each byte holds 7.
  constexpr std::size_t max_value_bytes = 9;
  std::size_t size = 0;
  for (const Choice& choice : recording) {
    if (size + max_value_bytes > bytes.size()) break;
    auto rest = static_cast<std::uint64_t>(choice.value);
    for (; rest >= 0x80; rest >>= 7) bytes[size++] = static_cast<std::uint8_t>(rest | 0x80);
    bytes[size++] = static_cast<std::uint8_t>(rest);
  }
  return size;
}

Buffer<int64_t> decode(std::span<const std::uint8_t> bytes) {
  Buffer<int64_t> values;
  values.reserve(bytes.size());
  int64_t value = 0;
  int shift = 0;
  for (const std::uint8_t byte : bytes) {
    value |= int64_t{byte & 0x7f} << shift;
    shift += 7;
    if (byte < 0x80 || shift == 63) {
      values.push_back(value);
      value = 0;
      shift = 0;
    }
  }
  return values;
}

}  // namespace shapefuzz

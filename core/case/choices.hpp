// How generators draw. A generator asks Choices for typed values and Choices asks a source: random
// numbers, libFuzzer's bytes, RapidCheck, or a recording that the shrinker has edited. Whatever a
// source answers is brought into range, so any source gives a usable case. Every answer is
// recorded, as a number for which smaller is simpler.
#pragma once

#include <initializer_list>
#include <span>

#include "core/tensor/shape.hpp"
#include "support/base/buffer.hpp"

namespace shapefuzz {

// A limit on the product of one case's dims, counted in tiles and leaving out zeros.
inline constexpr int64_t largest_volume = int64_t{1} << 23;

// The dims min, min + step, min + 2 step, and so on, up to max.
struct DimRange {
  int64_t min = 0;
  int64_t max = largest_volume;
  int64_t step = 1;
  // The least value above 0 that a signature allows: 128 if `m % 128 == 0`, and 512 if `k >= 512`.
  int64_t tile = 1;
};

struct Request {
  enum class Kind : std::uint8_t { option, integer, dim, seed };

  Kind kind = Kind::integer;
  DimRange range;                // Starts at 0 for all but a dim.
  std::span<const int> weights;  // Of an option's alternatives.
  int64_t volume = 1;            // Of the dims drawn so far.
  double tiles = 1;              // The same, with each dim counted in its tiles.
  int dims_to_come = 0;
};

class ChoiceSource {
 public:
  virtual ~ChoiceSource() = default;
  virtual int64_t answer(const Request& request) = 0;
};

struct Choice {
  Request::Kind kind;
  int64_t value;
};

using Recording = Buffer<Choice>;

struct RankRange {
  int min_rank = 0;
  int max_rank = 7;
};

// What a case is for. It changes only the weights of options, so a recording replays without it.
enum class Purpose : std::uint8_t {
  // Hard values too, though they may leave the answer undecided or hide a fault of shape.
  variety,
  // Data on which a wrong answer shows, for a size that is seldom tried.
  evidence,
};

class Choices {
 public:
  explicit Choices(ChoiceSource& source, Purpose purpose = Purpose::variety)
      : source_(source), purpose_(purpose) {
    recording_.reserve(64);
  }

  Purpose purpose() const { return purpose_; }

  // Both ends are included, and `low` is simplest.
  int64_t integer(int64_t low, int64_t high);
  // An index into the weights. The first is simplest.
  int weighted(std::span<const int> weights);
  int weighted(std::initializer_list<int> weights) {
    return weighted(std::span(weights.begin(), weights.size()));
  }
  bool chance(int percent) { return weighted({100 - percent, percent}) == 1; }
  // The chance of something that could hide a fault. It is nil where the purpose is evidence.
  bool risk(int percent) { return chance(purpose_ == Purpose::evidence ? 0 : percent); }
  template <class T>
  T one_of(std::initializer_list<T> alternatives) {
    return alternatives.begin()[integer(0, static_cast<int64_t>(alternatives.size()) - 1)];
  }
  std::uint32_t seed();

  // Says how many dims will be drawn, so that the first does not use up the case's size.
  void plan_dims(int count) { planned_dims_ = std::max(planned_dims_, count); }
  int64_t dim(DimRange range = {});
  int rank(RankRange range = {});
  Shape dims(int rank);
  Shape shape(RankRange range = {}) { return dims(rank(range)); }
  // In [-rank, rank), for a rank of at least 1.
  int64_t axis(int rank);
  // The same axis or index, sometimes counted from the back.
  int64_t either_sign(int64_t position, int64_t count) {
    return chance(30) ? position - count : position;
  }
  // A shape that broadcasts to `full`.
  Shape broadcast_from(const Shape& full);

  // Forgets the dims of an attempt that came to nothing.
  void restart_dims() {
    volume_ = 1;
    tiles_ = 1;
  }

  const Recording& recording() const { return recording_; }

 private:
  int64_t ask(const Request& request);

  ChoiceSource& source_;
  Purpose purpose_;
  Recording recording_;
  int64_t volume_ = 1;
  double tiles_ = 1;
  int planned_dims_ = 0;
};

// Repeats the values given, then answers 0.
class RecordedSource : public ChoiceSource {
 public:
  explicit RecordedSource(Buffer<int64_t> values) : values_(std::move(values)) {}
  int64_t answer(const Request&) override { return next_ < values_.size() ? values_[next_++] : 0; }

 private:
  Buffer<int64_t> values_;
  std::size_t next_ = 0;
};

Buffer<int64_t> values_of(const Recording& recording);

// A recording as libFuzzer keeps it, in LEB128. Returns the size, and drops what does not fit.
std::size_t encode(const Recording& recording, std::span<std::uint8_t> bytes);
// Any bytes will do.
Buffer<int64_t> decode(std::span<const std::uint8_t> bytes);

}  // namespace shapefuzz

// Gives generators their random decisions. A generator asks Choices for typed values, and Choices
// asks a ChoiceSource: random numbers, libFuzzer's bytes, RapidCheck, or a recording that the
// shrinker has edited. Every answer is clamped into range, so any source gives a usable case. Every
// answer is also recorded, as a number for which smaller means simpler.
#pragma once

#include <initializer_list>
#include <span>

#include "core/tensor/shape.hpp"
#include "support/base/buffer.hpp"

namespace shapefuzz {

// The limit on the product of one case's nonzero dims, each counted in tiles (see DimRange::tile).
inline constexpr int64_t max_volume = int64_t{1} << 23;

// The dims min, min + step, min + 2 step, and so on, up to max.
struct DimRange {
  int64_t min = 0;
  int64_t max = max_volume;
  int64_t step = 1;
  // The smallest value above 0 that the signature allows: 128 if `m % 128 == 0`, and 512 if `k >=
  // 512`. Size budgets can count in these units, so that such a kernel is still tested on several
  // tiles.
  int64_t tile = 1;
};

// One question to a ChoiceSource, with the context that a source needs to answer it well.
struct Request {
  enum class Kind : std::uint8_t { option, integer, dim, seed };

  Kind kind = Kind::integer;
  DimRange range;                // It starts at 0, except for a dim.
  std::span<const int> weights;  // For an option, the weight of each alternative.
  int64_t volume = 1;            // The product of the dims drawn so far.
  double tiles = 1;              // That product, with each dim counted in tiles.
  int dims_to_come = 0;
  // For an option: whether its second alternative is too costly to be kept when a case is mutated.
  bool is_costly = false;
  // For a dim: the only values that it may have, in rising order, if the signature lists them.
  std::span<const int64_t> listed;
  // For a dim: whether it is in no input's shape, as a stride or a padding is not.
  bool is_setting = false;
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

// What a case is drawn for. It changes only the weights of options, so a recording replays the same
// under either purpose.
enum class Purpose : std::uint8_t {
  // Draw all kinds of data, including hard values that may leave the answer undecided or hide a
  // fault that depends on shape.
  variety,
  // Draw only data on which a wrong answer shows. This is for sizes that are too costly to try
  // often.
  evidence,
};

class Choices {
 public:
  explicit Choices(ChoiceSource& source, Purpose purpose = Purpose::variety)
      : source_(source), purpose_(purpose) {
    recording_.reserve(64);
  }

  Purpose purpose() const { return purpose_; }

  // Draws an integer from `low` to `high` inclusive. `low` is the simplest. If there is only one
  // value, no choice is recorded.
  int64_t integer(int64_t low, int64_t high);
  // Draws an index into `weights`, with those relative probabilities. Index 0 is the simplest.
  int weighted(std::span<const int> weights);
  int weighted(std::initializer_list<int> weights) {
    return weighted(std::span(weights.begin(), weights.size()));
  }
  bool chance(int percent) { return weighted({100 - percent, percent}) == 1; }
  // The same, for something that makes a case much slower to run.
  bool costly_chance(int percent);
  // Works like chance(), for a decision that could hide a fault. Its probability is 0 when the
  // purpose is evidence.
  bool risk(int percent) { return chance(purpose_ == Purpose::evidence ? 0 : percent); }
  template <class T>
  T one_of(std::initializer_list<T> alternatives) {
    return alternatives.begin()[integer(0, static_cast<int64_t>(alternatives.size()) - 1)];
  }
  // Draws a seed for data that is too large to record value by value.
  std::uint32_t seed();

  // Announces how many dims will be drawn, so that the first does not use up the whole size budget.
  void plan_dims(int count) { planned_dims_ = std::max(planned_dims_, count); }
  // If `listed` is not empty, the dim is one of those values, which must be rising and in range.
  int64_t dim(DimRange range = {}, std::span<const int64_t> listed = {}, bool is_setting = false);
  int rank(RankRange range = {});
  Shape dims(int rank);
  Shape shape(RankRange range = {}) { return dims(rank(range)); }
  // Draws an axis in [-rank, rank). The rank must be at least 1.
  int64_t axis(int rank);
  // Returns `position`, or sometimes its negative equivalent `position - count`.
  int64_t either_sign(int64_t position, int64_t count) {
    return chance(30) ? position - count : position;
  }
  // Draws a shape that broadcasts to `full`.
  Shape broadcast_from(const Shape& full);

  // Resets the size budget after an attempt at a case has been abandoned.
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

// Replays the given values in order, and answers 0 once they run out.
class RecordedSource : public ChoiceSource {
 public:
  explicit RecordedSource(Buffer<int64_t> values) : values_(std::move(values)) {}
  int64_t answer(const Request&) override { return next_ < values_.size() ? values_[next_++] : 0; }

 private:
  Buffer<int64_t> values_;
  std::size_t next_ = 0;
};

Buffer<int64_t> values_of(const Recording& recording);

// Writes a recording in LEB128, which is how libFuzzer's corpus stores it. Returns the number of
// bytes written. Choices that do not fit are dropped.
std::size_t encode(const Recording& recording, std::span<std::uint8_t> bytes);
// Reads the values back. Any bytes are valid input, and an unfinished last value is dropped.
Buffer<int64_t> decode(std::span<const std::uint8_t> bytes);

}  // namespace shapefuzz

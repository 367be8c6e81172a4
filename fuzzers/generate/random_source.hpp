// Answers a generator's requests at random, either afresh or by mutating an earlier case's choices.
// Dims are biased to where kernels break: 0, 1, and around vector and warp widths.
#pragma once

#include <span>

#include "core/case/choices.hpp"
#include "support/base/random.hpp"

namespace shapefuzz {

// A budget for a case's size: the product of its dims stays near or below `count`. In tiles, each
// dim is first divided by its DimRange::tile.
struct Volume {
  enum class Unit : std::uint8_t { elements, tiles };

  Volume(int64_t max_count, Unit counted_in = Unit::elements)
      : count(max_count), unit(counted_in) {}

  int64_t count;
  Unit unit;
};

// Draws the choices of one case. Make a new source for each case, since the constructor decides
// properties of the whole case.
class RandomSource : public ChoiceSource {
 public:
  // `hints` are dims to try more often, such as constants that the kernel compares dims with. They
  // must outlive the source.
  RandomSource(Random& random, Volume volume, std::span<const int64_t> hints = {});

  int64_t answer(const Request& request) override;

  // Returns the largest dim that keeps the case within its volume.
  int64_t room(const Request& request) const { return units_left(request) * unit_of(request); }

 protected:
  Random& random_;

 private:
  int64_t unit_of(const Request& request) const {
    return volume_.unit == Volume::Unit::tiles ? request.range.tile : 1;
  }
  int64_t units_left(const Request& request) const {
    const double used =
        volume_.unit == Volume::Unit::tiles ? request.tiles : static_cast<double>(request.volume);
    return std::max<int64_t>(static_cast<int64_t>(static_cast<double>(volume_.count) / used), 2);
  }
  int64_t draw_dim(const Request& request);
  int64_t draw_listed(const Request& request);
  int64_t share_of_room(const Request& request);
  int64_t dim_up_to(int64_t limit, int64_t room);
  int64_t near_a_width(int64_t limit);

  Volume volume_;
  std::span<const int64_t> hints_;
  // Whether dims may take their minimum, usually 0. This is decided once for the case, since
  // otherwise nearly every tensor of high rank would be empty.
  bool has_zeros_;
  // Whether one dim takes nearly all of the volume, while the others stay small.
  bool has_one_long_dim_;
  // Whether a dim that the signature limits to less than the volume allows is drawn near that
  // limit. Otherwise larger volumes would only repeat the small cases.
  bool fills_ranges_;
  bool long_dim_is_drawn_ = false;
  int64_t previous_dim_ = 1;
};

// Repeats the choices of an earlier case, `parent`, and changes a few. `parent` must outlive the
// source.
class MutatingSource : public RandomSource {
 public:
  MutatingSource(std::span<const int64_t> parent, Random& random, Volume volume,
                 std::span<const int64_t> hints = {});

  int64_t answer(const Request& request) override;

 private:
  std::span<const int64_t> parent_;
  std::size_t next_ = 0;
  // The index of a choice that is always mutated, so that the case seldom equals its parent.
  std::size_t forced_mutation_;
};

}  // namespace shapefuzz

// Random answers, with dims drawn where kernels break: 0, 1, and around vector and warp widths.
#pragma once

#include <span>

#include "core/choices.hpp"
#include "core/random.hpp"

namespace shapefuzz {

// Serves one case.
class RandomSource : public ChoiceSource {
 public:
  // The product of the dims stays near or below `volume`. `hints` are dims worth trying.
  RandomSource(Random& random, int64_t volume, std::span<const int64_t> hints = {});

  int64_t answer(const Request& request) override;

  // The largest dim that keeps the case within its volume.
  int64_t room(const Request& request) const {
    return std::max<int64_t>(volume_ / request.volume, 2);
  }

 protected:
  Random& random_;

 private:
  int64_t draw_dim(const Request& request);
  int64_t share_of_room(const Request& request);
  int64_t dim_up_to(int64_t limit, int64_t room);
  int64_t near_a_width(int64_t limit);

  int64_t volume_;
  std::span<const int64_t> hints_;
  // Decided per case, or nearly every tensor of high rank would be empty.
  bool has_zeros_;
  bool has_one_long_dim_;
  // Where a signature's limits keep a case below its volume, it is as large as they allow.
  // Otherwise every size class would repeat the small cases.
  bool fills_ranges_;
  bool long_dim_is_drawn_ = false;
  int64_t previous_dim_ = 1;
};

// Repeats an earlier case's choices, apart from a few. It borrows them.
class MutatingSource : public RandomSource {
 public:
  MutatingSource(std::span<const int64_t> parent, Random& random, int64_t volume,
                 std::span<const int64_t> hints = {});

  int64_t answer(const Request& request) override;

 private:
  std::span<const int64_t> parent_;
  std::size_t next_ = 0;
  std::size_t surely_changed_;
};

}  // namespace shapefuzz

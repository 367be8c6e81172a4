// The sizes that a signature's symbols are taken through, so that each is soon checked as large as
// it can be: one at a time to 2, 3, 5, 9, 17, ... tiles with the others at their least, and then
// all together. Each count is one past a power of two, which is where a fixed buffer or a cap gives
// out.
#pragma once

#include <vector>

#include "fuzzers/generate/generate.hpp"
#include "fuzzers/generate/random_source.hpp"

namespace shapefuzz {

// The dims among these choices, in the order that they were drawn.
Buffer<int64_t> dims_of(const Recording& recording);

struct SizeStep {
  // Of each symbol, in the order that they are drawn.
  Buffer<int64_t> tiles;
  Cost cost;
};

// Gives the symbols a rung's sizes. All else is random. It borrows the rung.
class SizeStepSource : public RandomSource {
 public:
  SizeStepSource(Random& random, const SizeStep& size_step)
      : RandomSource(random, 1), size_step_(size_step) {}

  int64_t answer(const Request& request) override;

 private:
  const SizeStep& size_step_;
};

class SizeSchedule {
 public:
  explicit SizeSchedule(const Contract& contract);

  // Cheapest first, from the smallest case that is not empty. There are none if the operator draws
  // the shapes, or if no such case is within the limits.
  const std::vector<SizeStep>& size_steps() const { return size_steps_; }
  // The most work that doubling one symbol adds to the smallest case.
  int64_t work_per_tile() const { return work_per_tile_; }
  // The most that any case of a search should cost.
  const Cost& most() const { return most_; }
  bool can_afford(const Cost& cost) const {
    return cost.work <= most_.work && cost.elements <= most_.elements;
  }

 private:
  std::vector<SizeStep> size_steps_;
  int64_t work_per_tile_ = 0;
  Cost most_;
};

}  // namespace shapefuzz

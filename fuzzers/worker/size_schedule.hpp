// Lists the sizes that a search steps through, so that every symbol is soon tested at its largest.
// Each symbol in turn takes 2, 3, 5, 9, 17, ... tiles while the others stay at their smallest, and
// then all grow together. Each count is one past a power of two, which is where a fixed buffer or a
// cap tends to be exceeded. Each symbol also takes the round sizes of real models. A tile is a
// symbol's unit of size, such as 64 for a multiple of 64.
#pragma once

#include <vector>

#include "fuzzers/generate/generate.hpp"
#include "fuzzers/generate/random_source.hpp"

namespace shapefuzz {

// The dims among these choices, in the order that they were drawn.
Buffer<int64_t> dims_of(const Recording& recording);

struct SizeStep {
  // The number of tiles of each symbol, in the order that the symbols are drawn.
  Buffer<int64_t> tiles;
  Cost cost;
  // The symbols' exact values, in the same order, for a step that the signature asks for by size.
  Buffer<int64_t> values;
  // The place in that order of the one symbol that the step makes large, or -1.
  int raised = -1;
};

// Gives the symbols a step's sizes, and draws every other choice at random. The step must outlive
// it.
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

  // Returns the steps, cheapest first, starting with the smallest non-empty case. There are none if
  // the signature leaves the shapes to the operator, or if no such case is within the limits.
  const std::vector<SizeStep>& size_steps() const { return size_steps_; }
  // Returns a step for each single value that the signature gives as typical. Those must be
  // checked. Their combinations, and the values in a list such as `d in 64|96`, are among
  // size_steps().
  const std::vector<SizeStep>& typical_steps() const { return typical_steps_; }

  // Returns the steps at round sizes, for each symbol that has no list of values.
  const std::vector<SizeStep>& round_steps() const { return round_steps_; }
  // Returns a small case in which the symbol has this value, if there is one that is affordable.
  std::optional<SizeStep> step_at(const Contract& contract, int symbol, int64_t value) const;

  // The most work that doubling one symbol adds to the smallest case.
  int64_t work_per_tile() const { return work_per_tile_; }
  // The most that any case of a search should cost.
  const Cost& max_cost() const { return max_cost_; }
  bool can_afford(const Cost& cost) const {
    return cost.work <= max_cost_.work && cost.elements <= max_cost_.elements;
  }

 private:
  void add_named_sizes(const Contract& contract);

  std::vector<SizeStep> size_steps_;
  std::vector<SizeStep> typical_steps_;
  std::vector<SizeStep> round_steps_;
  int64_t work_per_tile_ = 0;
  Cost max_cost_;
};

}  // namespace shapefuzz

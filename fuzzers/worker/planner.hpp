// Decides what a search tries next: a sweep of the smallest shapes, a fresh case, a change to one
// of libFuzzer's, or a dim that the kernel was seen to compare with.
//
// Cases come in size classes, and each class gets a fixed share of the work done. So large cases
// come at the rate that their cost allows. Work is counted and not timed, so a seed repeats.
#pragma once

#include <array>
#include <optional>

#include "core/random.hpp"
#include "fuzzers/worker/comparisons.hpp"
#include "oracles/contract.hpp"

namespace shapefuzz {

struct Plan {
  Recording choices;
  std::optional<Case> c;
  bool is_worth_tracing = false;
};

Plan plan_from(const Contract& contract, ChoiceSource& source);

class Planner {
 public:
  Planner(const Contract& contract, std::uint64_t seed);

  Plan next(std::span<const int64_t> parent);
  // What the last plan cost.
  void charge(int64_t work);

  ComparisonHarvest& harvest() { return harvest_; }

 private:
  struct SizeClass {
    int64_t volume;
    int percent;
  };
  static constexpr std::array<SizeClass, 7> size_classes = {
      {{16, 8}, {128, 20}, {1024, 26}, {8192, 18}, {40'000, 8}, {280'000, 16}, {1'200'000, 4}}};
  static constexpr std::size_t proposals_account = size_classes.size();

  void choose_account();
  Plan sweep();
  Plan with_matched_dims(Plan plan, int64_t volume);
  Plan past_thresholds(Plan plan, int64_t volume);
  // The plan with other values for its choices, unless they make it far larger than `volume`.
  Plan redrawn(Plan plan, Buffer<int64_t> values, int64_t volume) const;

  const Contract& contract_;
  Random random_;
  ComparisonHarvest harvest_;
  std::array<int64_t, size_classes.size() + 1> spent_{};
  std::size_t account_ = 0;
  int64_t plans_ = 0;
  int64_t sweeps_ = 0;
  // The work that sampled cases may still do in the traced copy, in parts of
  // `work_per_traced_work`.
  int64_t tracing_credit_;
  bool is_sampled_for_tracing_ = false;
};

}  // namespace shapefuzz

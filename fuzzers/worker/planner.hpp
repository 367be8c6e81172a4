// Decides which case a search tries next. It may come from a sweep of the smallest shapes, from the
// SizeSchedule, from fresh random choices, from mutating one of libFuzzer's inputs, or from a
// constant that the kernel was seen to compare with a dim.
//
// Random cases come in size classes, and each class gets a fixed share of the work, so large cases
// come at the rate that their cost allows. Work is counted and not timed, so that a search can be
// repeated from its seed.
//
// A signature is "tiled" if even its smallest non-empty case takes real work, as when dims must be
// multiples of 64. Its size classes are then multiples of that work, and its dims are counted in
// tiles.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <optional>

#include "fuzzers/worker/comparisons.hpp"
#include "fuzzers/worker/size_schedule.hpp"
#include "fuzzers/worker/step_queue.hpp"
#include "fuzzers/worker/work_budget.hpp"
#include "oracles/contract/contract.hpp"
#include "support/base/random.hpp"

namespace shapefuzz {

// A case to run, and the choices that made it. There is no case if the choices gave none.
struct Plan {
  Recording choices;
  std::optional<Case> c;
  bool is_worth_tracing = false;
  Allowance allowance;
};

Plan plan_from(const Contract& contract, ChoiceSource& source, Purpose purpose = Purpose::variety);

class Planner {
 public:
  // With `checks_typical_sizes`, the first plans are of the signature's typical sizes.
  Planner(const Contract& contract, std::uint64_t seed, bool checks_typical_sizes = true);

  // Returns the next plan. `parent` is the input that libFuzzer chose to mutate, and may be empty.
  Plan next(std::span<const int64_t> parent);
  // Records what the last plan cost.
  void charge(int64_t work);
  // Records that the last plan was abandoned without a verdict. A size step is tried again later.
  void postpone();

  // Whether a typical size has yet to be tried. A search does not stop for time before then.
  bool owes_typical_sizes() const { return typical_plans_left_ > 0; }

  ComparisonLog& comparisons() { return comparisons_; }

 private:
  struct SizeClass {
    // The limit on the product of a case's dims, and the class's share of the work.
    int64_t volume;
    int percent;
    // For a tiled signature: the least work, as a multiple of the smallest case's.
    int64_t min_multiple;
  };
  static constexpr std::array<SizeClass, 7> size_classes = {{{16, 8, 2},
                                                             {128, 20, 4},
                                                             {1024, 26, 8},
                                                             {8192, 18, 16},
                                                             {40'000, 8, 32},
                                                             {280'000, 16, 128},
                                                             {1'200'000, 4, 512}}};
  // Work is charged to an account. Each size class has one, and these three follow them.
  static constexpr std::size_t proposals_account = size_classes.size();
  static constexpr std::size_t schedule_account = proposals_account + 1;
  static constexpr std::size_t sweep_account = schedule_account + 1;

  // Returns the price of a case, which is what it is likely to be charged, given its estimated
  // work.
  double price_of(int64_t work) const { return static_cast<double>(work) * price_of_work_; }
  void learn_price();
  void queue_step(const SizeStep& size_step, int64_t place);
  void queue_matched_sizes();
  void queue_tiled_proposals();
  void choose_account();
  bool is_sweep_due() const;
  bool is_free_step_due() const;

  Plan choose_plan(std::span<const int64_t> parent);
  Plan sweep();
  Plan take_size_step();
  Plan take_typical_step();
  Plan propose();
  Plan replay(Buffer<int64_t> values) const;
  Plan draw_in_class(std::span<const int64_t> parent);
  bool is_far_too_costly(const Case& c) const;
  Plan draw_tiled(std::span<const int64_t> parent, Purpose purpose);
  bool suits_class(const std::optional<Cost>& cost) const;
  Plan with_matched_dims(Plan plan);
  Plan past_thresholds(Plan plan);
  // Returns the plan with other values for its choices, or unchanged if those would make it far
  // larger than its class.
  Plan redrawn(Plan plan, Buffer<int64_t> values) const;

  const Contract& contract_;
  Random random_;
  ComparisonLog comparisons_;
  const SizeSchedule size_schedule_;
  const bool is_tiled_;
  // The work of a usual case of each class.
  std::array<int64_t, size_classes.size()> class_work_{};
  std::array<int64_t, sweep_account + 1> spent_{};
  std::size_t account_ = 0;
  int64_t total_spent_ = 0;
  int64_t spent_on_plan_ = 0;
  // What was charged for each unit of the last size step's work. It may be above 1, because a
  // simulated launch costs more than its case's size suggests.
  double price_of_work_ = 1;
  // The least that a step has been charged for each tile of its symbol, by SizeStep::raised.
  std::map<int, double> least_price_of_tile_;
  int64_t typical_plans_left_ = 0;
  int64_t plans_ = 0;
  int64_t sweeps_ = 0;
  int64_t sweep_length_;
  StepQueue pending_steps_;
  // The key is the work, so that the cheapest comes first.
  std::multimap<int64_t, Buffer<int64_t>> tiled_proposals_;
  std::set<Buffer<int64_t>> proposed_dims_;
  // The steps for constants that the kernel compares dims with, and how many matches have had one.
  std::deque<SizeStep> matched_steps_;
  std::size_t matches_seen_ = 0;
  std::optional<PendingStep> last_step_;
  // The work that sampled cases may still do in the traced copy, times `work_per_traced_work`.
  int64_t tracing_credit_;
  bool is_sampled_for_tracing_ = false;
};

}  // namespace shapefuzz

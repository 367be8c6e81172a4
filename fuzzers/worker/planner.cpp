#include "fuzzers/worker/planner.hpp"

#include <numeric>

#include "fuzzers/generate/generate.hpp"
#include "fuzzers/generate/random_source.hpp"
#include "support/base/error.hpp"

namespace shapefuzz {
namespace {

// The sweep tries every combination of the three smallest values for up to six dims: 3^6 cases.
constexpr int64_t longest_sweep = 729;
// Shares of the work, in addition to the 100 that the size classes have. A tiled signature can
// afford few cases, so it spends more on the size schedule, whose cases are the most informative.
constexpr int proposals_percent = 30;
constexpr int schedule_percent = 20;
constexpr int tiled_schedule_percent = 80;
constexpr int tiled_sweep_percent = 10;
// A signature is tiled if its smallest case takes this much work, that of a 4 by 4 by 4 matrix
// product. Smaller tiles can be drawn as if they were single elements.
constexpr int64_t min_tiled_work = 64;
// A typical case has two inputs and an output.
constexpr int64_t work_per_volume = 3;
// A size step of up to `free_step_work` takes less than a millisecond, so it does not wait for its
// share. From `min_repeated_work` up it is also tried several times, since a fault at that size may
// need particular values too.
constexpr int64_t free_step_work = 40'000;
constexpr int64_t min_repeated_work = 2000;
constexpr int tries_per_free_step = 6;
// If a step proves to cost more than this, as a simulated launch may, its other tries wait for the
// steps that reach new sizes.
constexpr double max_repeated_price = 2 * free_step_work;
constexpr int64_t costly_try_delay = 8;
constexpr int max_times_postponed = 4;
// A costly step at a round size waits for the steps of up to this many times its work, since those
// reach sizes that no case has had. A free one goes before the other repeated steps.
constexpr int64_t round_step_delay = 8;
// One draw of data may leave nothing to judge, as when every index is a filler.
constexpr int tries_per_typical_size = 2;
// A launch's price for each unit of work differs by about this factor from one dim to another, so a
// plan's allowance is this many times its predicted price.
constexpr double price_margin = 4;
// A search can afford few cases of this price, so half of them are drawn to give evidence.
constexpr double costly_price = 500'000;
// A random case may always have this price, which is that of several seconds.
constexpr double max_unforeseen_price = 1 << 28;
// Tracing is tens of times slower, and a signature may allow no small cases. So tracing starts with
// a fixed allowance of work, and earns one more unit for each `work_per_traced_work` untraced.
constexpr int64_t first_traced_work = 200'000;
constexpr int64_t work_per_traced_work = 200;
// A tiled signature's allowance covers its first few size steps, up to a second or so.
constexpr int64_t first_traced_multiple = 16;
constexpr int64_t max_first_traced_work = 4'000'000;
// Small size steps are always traced. They show how each comparison and launch depends on each dim.
constexpr int64_t max_traced_tiles = 17;
constexpr double always_traced_price = 20'000;
// Random cases are traced only in the small classes, where it is affordable. The first plans all
// are, to learn the kernel's constants early, and after that only a sample.
constexpr int64_t max_traced_volume = 1024;
constexpr int64_t first_traced_plans = 300;
constexpr int traced_percent = 3;
// Classes above this volume are "large". They exist to try large dims, so more of their cases are
// drawn afresh, and more have their dims set just past the kernel's constants.
constexpr int64_t large_volume = 10'000;
constexpr int fresh_percent = 50;
constexpr int large_fresh_percent = 75;
constexpr int past_thresholds_percent = 5;
constexpr int large_past_thresholds_percent = 25;
// The share of random cases whose dims are set to the kernel's constants. Most such dims equal the
// constant, and the rest are within 1 of it, for comparisons such as `<`.
constexpr int matched_dims_percent = 8;
constexpr int exact_match_percent = 70;
// The sweep and the free size steps each get one plan in this many, so that random cases start at
// once too.
constexpr int64_t plans_per_cycle = 3;
// A case may exceed its class by these factors, in work if it is tiled and otherwise in volume.
// Beyond that it would use up too much of the class's share.
constexpr int64_t max_work_over_class = 2;
constexpr double max_volume_over_class = 4;

// Takes the dims from the digits of a number in base 3, and draws every other choice at random.
class SweepSource : public RandomSource {
 public:
  SweepSource(Random& random, int64_t number) : RandomSource(random, 1), digits_(number) {}

  int64_t answer(const Request& request) override {
    if (request.kind != Request::Kind::dim) return RandomSource::answer(request);
    // 1 comes first, so that the dims past the last digit do not make every tensor empty.
    constexpr std::array<int64_t, 3> steps = {1, 0, 2};
    return request.range.min + steps[std::exchange(digits_, digits_ / 3) % 3] * request.range.step;
  }

 private:
  int64_t digits_;
};

// Mutates a parent's choices, but draws costly ones, such as `seldom` variants, afresh. Otherwise
// every child of one parent would inherit the variant, and so would a child in which a change of
// rank has moved another choice's 1 to that position.
class ChildSource : public MutatingSource {
 public:
  using MutatingSource::MutatingSource;

  int64_t answer(const Request& request) override {
    const int64_t inherited = MutatingSource::answer(request);
    return request.is_costly ? random_.chance(request.weights[1]) : inherited;
  }
};

// Replays the choices that another source has made, and then continues with that source. Both must
// outlive this object.
class ResumedSource : public ChoiceSource {
 public:
  ResumedSource(const Recording& made, ChoiceSource& rest) : made_(made), rest_(rest) {}

  int64_t answer(const Request& request) override {
    return next_ < made_.size() ? made_[next_++].value : rest_.answer(request);
  }

 private:
  const Recording& made_;
  ChoiceSource& rest_;
  std::size_t next_ = 0;
};

int64_t product_of(std::span<const int64_t> numbers) {
  return std::reduce(numbers.begin(), numbers.end(), int64_t{1}, std::multiplies());
}

}  // namespace

Plan plan_from(const Contract& contract, ChoiceSource& source, Purpose purpose) {
  Choices choose(source, purpose);
  std::optional<Case> c = generate(contract, choose);
  return {choose.recording(), std::move(c)};
}

Planner::Planner(const Contract& contract, std::uint64_t seed, bool checks_typical_sizes)
    : contract_(contract),
      random_(seed),
      size_schedule_(contract),
      is_tiled_(!size_schedule_.size_steps().empty() &&
                size_schedule_.size_steps()[0].cost.work >= min_tiled_work),
      sweep_length_(longest_sweep),
      tracing_credit_(first_traced_work * work_per_traced_work) {
  if (checks_typical_sizes)
    typical_plans_left_ = tries_per_typical_size * std::ssize(size_schedule_.typical_steps());
  for (const SizeStep& size_step : size_schedule_.size_steps())
    queue_step(size_step, size_step.cost.work);
  for (const SizeStep& round : size_schedule_.round_steps()) {
    const int64_t work = round.cost.work;
    queue_step(round, work <= free_step_work ? std::min(work, min_repeated_work)
                                             : work * round_step_delay);
  }
  for (std::size_t size = 0; size < size_classes.size(); ++size)
    class_work_[size] = size_classes[size].volume;
  if (!is_tiled_) return;

  const SizeStep& smallest = size_schedule_.size_steps().front();
  for (std::size_t size = 0; size < size_classes.size(); ++size) {
    class_work_[size] = std::min(std::max(work_per_volume * size_classes[size].volume,
                                          size_classes[size].min_multiple * smallest.cost.work),
                                 size_schedule_.max_cost().work);
  }
  // Most of the sweep's cases are empty, so each combination of dims is tried only once.
  sweep_length_ = 1;
  for (std::size_t dim_index = 0; dim_index < smallest.tiles.size(); ++dim_index)
    sweep_length_ = std::min(3 * sweep_length_, longest_sweep);
  tracing_credit_ = work_per_traced_work * std::clamp(first_traced_multiple * smallest.cost.work,
                                                      first_traced_work, max_first_traced_work);
}

void Planner::queue_step(const SizeStep& size_step, int64_t place) {
  const bool is_repeated =
      size_step.cost.work >= min_repeated_work && size_step.cost.work <= free_step_work;
  for (int tries = is_repeated ? tries_per_free_step : 1; tries > 0; --tries)
    pending_steps_.add({&size_step, place});
}

// A size that the kernel treats specially gets a step of its own, since a proposal tries it with
// only one draw of values. If that step is cheap, it goes before the others. A mask over a tile
// compares a dim with scores of constants, so if calls are costly, it waits instead.
void Planner::queue_matched_sizes() {
  if (size_schedule_.size_steps().empty()) return;
  for (; matches_seen_ < comparisons_.matches().size(); ++matches_seen_) {
    const auto [dim_index, constant] = comparisons_.matches()[matches_seen_];
    for (int symbol = 0; symbol < contract_.signature().symbols.size(); ++symbol) {
      if (contract_.symbols().turn_of(symbol) != dim_index) continue;
      const std::optional<SizeStep> step = size_schedule_.step_at(contract_, symbol, constant);
      if (!step || step->cost.work < min_repeated_work) continue;
      const SizeStep& kept = matched_steps_.emplace_back(*step);
      if (kept.cost.work > free_step_work) {
        queue_step(kept, kept.cost.work);
      } else if (pending_steps_.price_of(kept) <= max_repeated_price) {
        queue_step(kept, 0);
      } else {
        pending_steps_.add({&kept, kept.cost.work * costly_try_delay});
      }
    }
  }
}

void Planner::charge(int64_t work) {
  spent_[account_] += work;
  total_spent_ += work;
  spent_on_plan_ += work;
  tracing_credit_ += is_sampled_for_tracing_ ? -work * work_per_traced_work : work;
}

void Planner::postpone() {
  const std::optional<PendingStep> step = std::exchange(last_step_, std::nullopt);
  if (!step || step->times_postponed == max_times_postponed) return;
  const int times = step->times_postponed + 1;
  pending_steps_.add({step->size_step, step->size_step->cost.work * (times + 1), times});
}

void Planner::learn_price() {
  const auto spent = static_cast<double>(std::exchange(spent_on_plan_, 0));
  const std::optional<PendingStep> step = std::exchange(last_step_, std::nullopt);
  if (!step) return;
  const SizeStep& size_step = *step->size_step;
  price_of_work_ = std::max(1.0, spent / static_cast<double>(size_step.cost.work + work_per_call));
  pending_steps_.learn_price(size_step, price_of_work_);
  if (spent > max_repeated_price) pending_steps_.put_off_tries_of(size_step, costly_try_delay);
  if (size_step.raised < 0) return;
  const auto tiles = static_cast<double>(std::max<int64_t>(size_step.tiles[size_step.raised], 1));
  double& least = least_price_of_tile_.try_emplace(size_step.raised, INFINITY).first->second;
  least = std::min(least, spent / tiles);
}

// Moves new proposals into a queue that is ordered by cost, without duplicates. Once rounded up to
// whole tiles most proposals are the same case, and some would take seconds.
void Planner::queue_tiled_proposals() {
  for (auto* proposals : {&comparisons_.proposals(), &comparisons_.past_limits()}) {
    for (; !proposals->empty(); proposals->pop_front()) {
      RecordedSource source(proposals->front());
      Choices choose(source);
      const std::optional<Cost> cost = draw_cost(contract_, choose);
      if (cost && !cost->is_empty && size_schedule_.can_afford(*cost) &&
          proposed_dims_.insert(dims_of(choose.recording())).second)
        tiled_proposals_.emplace(cost->work, std::move(proposals->front()));
    }
  }
}

// Chooses the account that has spent the least for its share. Half the price of an account's next
// case is counted in advance, so that accounts with cheap cases go first.
void Planner::choose_account() {
  double min_debt = INFINITY;
  const auto consider = [&](std::size_t account, double next_price, int percent) {
    const double debt = (static_cast<double>(spent_[account]) + next_price / 2) / percent;
    if (debt >= min_debt) return;
    min_debt = debt;
    account_ = account;
  };
  if (!comparisons_.proposals().empty()) consider(proposals_account, 0, proposals_percent);
  if (!tiled_proposals_.empty())
    consider(proposals_account, price_of(tiled_proposals_.begin()->first), proposals_percent);
  if (!pending_steps_.empty()) {
    consider(schedule_account, pending_steps_.price_of(*pending_steps_.front().size_step),
             is_tiled_ ? tiled_schedule_percent : schedule_percent);
  }
  for (std::size_t size = 0; size < size_classes.size(); ++size) {
    consider(size, is_tiled_ ? price_of(class_work_[size]) : static_cast<double>(class_work_[size]),
             size_classes[size].percent);
  }
}

bool Planner::is_sweep_due() const {
  return sweeps_ < sweep_length_ && plans_ % plans_per_cycle == 0 &&
         (!is_tiled_ || 100 * spent_[sweep_account] <= tiled_sweep_percent * total_spent_);
}

bool Planner::is_free_step_due() const {
  return plans_ % plans_per_cycle == 1 && !pending_steps_.empty() &&
         pending_steps_.front().place <= free_step_work &&
         pending_steps_.price_of(*pending_steps_.front().size_step) <= costly_price;
}

Plan Planner::next(std::span<const int64_t> parent) {
  ++plans_;
  is_sampled_for_tracing_ = false;
  learn_price();
  if (owes_typical_sizes()) return take_typical_step();
  queue_matched_sizes();
  if (!is_tiled_) return choose_plan(parent);

  queue_tiled_proposals();
  Plan plan = choose_plan(parent);
  // The smallest case is run whatever it costs, and sets the price of the rest.
  if (last_step_ && last_step_->size_step == &size_schedule_.size_steps().front())
    plan.allowance.launch_work = INT64_MAX;
  else if (plan.c)
    plan.allowance.launch_work =
        static_cast<int64_t>(price_margin * price_of(work_of(contract_, *plan.c)));
  return plan;
}

Plan Planner::choose_plan(std::span<const int64_t> parent) {
  if (!comparisons_.past_limits().empty()) {
    // These cases go first, since there are few and a launch past a limit fails at once. They are
    // large, so they are charged to the largest size class.
    account_ = size_classes.size() - 1;
    Plan plan = replay(std::move(comparisons_.past_limits().front()));
    comparisons_.past_limits().pop_front();
    plan.allowance = allowance_of_a_picked_case;
    return plan;
  }
  if (is_sweep_due()) return sweep();
  if (is_free_step_due()) return take_size_step();
  choose_account();
  if (account_ == schedule_account) return take_size_step();
  return account_ == proposals_account ? propose() : draw_in_class(parent);
}

Plan Planner::sweep() {
  account_ = is_tiled_ ? sweep_account : 0;
  SweepSource source(random_, sweeps_++);
  return plan_from(contract_, source);
}

Plan Planner::take_size_step() {
  account_ = schedule_account;
  last_step_ = pending_steps_.take();
  const SizeStep& size_step = *last_step_->size_step;
  SizeStepSource source(random_, size_step);
  Plan plan = plan_from(contract_, source, Purpose::evidence);
  plan.allowance = allowance_of_a_picked_case;
  if (std::ranges::any_of(size_step.tiles, [](int64_t tiles) { return tiles > max_traced_tiles; }))
    return plan;
  const bool is_cheap = price_of(size_step.cost.work) <= always_traced_price;
  is_sampled_for_tracing_ = !is_cheap && is_tiled_ && tracing_credit_ > 0;
  plan.is_worth_tracing = is_cheap || is_sampled_for_tracing_;
  return plan;
}

Plan Planner::take_typical_step() {
  account_ = size_classes.size() - 1;
  const std::vector<SizeStep>& steps = size_schedule_.typical_steps();
  SizeStepSource source(random_, steps[--typical_plans_left_ % steps.size()]);
  Plan plan = plan_from(contract_, source, Purpose::evidence);
  plan.allowance = allowance_of_a_picked_case;
  plan.allowance.launch_work = INT64_MAX;
  return plan;
}

Plan Planner::propose() {
  if (is_tiled_) {
    auto cheapest = tiled_proposals_.extract(tiled_proposals_.begin());
    Plan plan = replay(std::move(cheapest.mapped()));
    plan.is_worth_tracing = price_of(cheapest.key()) <= costly_price;
    return plan;
  }
  Plan plan = replay(std::move(comparisons_.proposals().front()));
  comparisons_.proposals().pop_front();
  plan.is_worth_tracing = true;
  return plan;
}

Plan Planner::replay(Buffer<int64_t> values) const {
  RecordedSource source(std::move(values));
  return plan_from(contract_, source);
}

Plan Planner::draw_in_class(std::span<const int64_t> parent) {
  const int64_t volume = size_classes[account_].volume;
  const bool is_large = volume > large_volume;
  const bool is_costly = static_cast<double>(class_work_[account_]) >= costly_price;
  const Purpose purpose = is_costly && random_.chance(50) ? Purpose::evidence : Purpose::variety;
  // Parents are usually small, so a large class, whose purpose is to try large dims, draws more of
  // its cases afresh. A class that is larger than the signature allows always does, because a fresh
  // case comes near the signature's limits and a mutated one would not.
  const bool is_above_limits =
      !size_schedule_.size_steps().empty() && size_schedule_.size_steps().back().cost.work < volume;
  const bool is_fresh = is_above_limits || purpose == Purpose::evidence ||
                        random_.chance(is_large ? large_fresh_percent : fresh_percent);
  if (is_fresh) parent = {};
  Plan plan;
  if (is_tiled_) {
    plan = draw_tiled(parent, purpose);
  } else {
    ChildSource source(parent, random_, volume, comparisons_.constants());
    plan = plan_from(contract_, source, purpose);
  }
  if (!comparisons_.matches().empty() && random_.chance(matched_dims_percent))
    plan = with_matched_dims(std::move(plan));
  else if (!comparisons_.matches().empty() &&
           random_.chance(is_large ? large_past_thresholds_percent : past_thresholds_percent))
    plan = past_thresholds(std::move(plan));
  is_sampled_for_tracing_ = volume <= max_traced_volume &&
                            (plans_ < first_traced_plans || random_.chance(traced_percent)) &&
                            tracing_credit_ > 0;
  plan.is_worth_tracing = is_sampled_for_tracing_;
  if (plan.c && is_far_too_costly(*plan.c)) plan.c.reset();
  return plan;
}

// A launch can be abandoned only between blocks, and a persistent kernel has few. So a case is not
// begun if the size steps show that one of its dims alone would outlast the search so far.
bool Planner::is_far_too_costly(const Case& c) const {
  const Buffer<int64_t> symbols = contract_.symbol_values(c);
  const double limit = std::max(max_unforeseen_price, static_cast<double>(total_spent_));
  for (int symbol = 0; symbol < symbols.size(); ++symbol) {
    const auto price = least_price_of_tile_.find(contract_.symbols().turn_of(symbol));
    const int64_t tiles = symbols[symbol] / contract_.symbols().range_of(symbol).tile;
    if (price != least_price_of_tile_.end() && price->second * static_cast<double>(tiles) > limit)
      return true;
  }
  return false;
}

// Work need not be in proportion to tiles: attention's grows with the square of its length. So
// shapes are drawn again, smaller, until they suit the class, and only then are values drawn.
Plan Planner::draw_tiled(std::span<const int64_t> parent, Purpose purpose) {
  const SizeStep& smallest = size_schedule_.size_steps().front();
  int64_t tiles = product_of(smallest.tiles) * class_work_[account_] /
                  std::max<int64_t>(size_schedule_.work_per_tile(), 1);
  constexpr int max_attempts = 16;
  for (int attempt = 0; attempt < max_attempts; ++attempt, tiles = tiles * 2 / 3) {
    ChildSource source(parent, random_, {tiles, Volume::Unit::tiles}, comparisons_.constants());
    Choices choose(source, purpose);
    const std::optional<Cost> cost = draw_cost(contract_, choose);
    // libFuzzer keeps only cheap cases, so most parents are empty, and so are their children. Such
    // a parent is dropped.
    const bool has_empty_parent = cost && cost->is_empty && !parent.empty();
    if (has_empty_parent) parent = {};
    if (has_empty_parent || !suits_class(cost)) continue;
    ResumedSource resumed(choose.recording(), source);
    return plan_from(contract_, resumed, purpose);
  }
  SizeStepSource source(random_, smallest);
  return plan_from(contract_, source, purpose);
}

bool Planner::suits_class(const std::optional<Cost>& cost) const {
  return cost && cost->work <= max_work_over_class * class_work_[account_] &&
         size_schedule_.can_afford(*cost);
}

// Sets dims to constants that they were compared with. Several are set at once, since `rows == 37
// && cols == 4099` may be compiled with no branch between the two tests.
Plan Planner::with_matched_dims(Plan plan) {
  SHAPEFUZZ_ASSERT(!comparisons_.matches().empty());
  Buffer<int64_t> values = values_of(plan.choices);
  const DimMatch* const chosen[] = {
      &comparisons_.matches()[random_.below(comparisons_.matches().size())],
      &comparisons_.matches()[random_.below(comparisons_.matches().size())],
      &comparisons_.matches()[random_.below(comparisons_.matches().size())]};
  int dim_index = 0;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (plan.choices[index].kind != Request::Kind::dim) continue;
    if (random_.chance(50)) values[index] = std::min<int64_t>(values[index], 2);
    for (const DimMatch* match : chosen) {
      if (match->dim_index == dim_index)
        values[index] =
            match->constant + (random_.chance(exact_match_percent) ? 0 : random_.between(-1, 1));
    }
    ++dim_index;
  }
  return redrawn(std::move(plan), std::move(values));
}

// Sets every dim just past a constant that it was compared with, or else makes it small. Some code
// in a blocked kernel needs a second block along every axis, which an affordable random case seldom
// has.
Plan Planner::past_thresholds(Plan plan) {
  Buffer<int64_t> values = values_of(plan.choices);
  int dim_index = 0;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (plan.choices[index].kind != Request::Kind::dim) continue;
    values[index] = random_.between(1, 3);
    int seen = 0;
    for (const DimMatch& match : comparisons_.matches()) {
      if (match.dim_index == dim_index && random_.below(++seen) == 0)
        values[index] = match.constant + 1;
    }
    ++dim_index;
  }
  return redrawn(std::move(plan), std::move(values));
}

Plan Planner::redrawn(Plan plan, Buffer<int64_t> values) const {
  if (is_tiled_) {
    RecordedSource source(values);
    Choices choose(source);
    if (!suits_class(draw_cost(contract_, choose))) return plan;
    return replay(std::move(values));
  }
  double product = 1;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (plan.choices[index].kind == Request::Kind::dim)
      product *= static_cast<double>(std::max<int64_t>(values[index], 1));
  }
  if (product > max_volume_over_class * static_cast<double>(size_classes[account_].volume))
    return plan;
  return replay(std::move(values));
}

}  // namespace shapefuzz

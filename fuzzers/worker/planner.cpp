#include "fuzzers/worker/planner.hpp"

#include "core/random_source.hpp"
#include "oracles/generate.hpp"
#include "oracles/variants.hpp"

namespace shapefuzz {
namespace {

constexpr int64_t sweep_length = 729;
constexpr int proposals_percent = 30;
// Tracing is tens of times slower, and a signature may allow no small cases.
constexpr int64_t first_traced_work = 200'000;
constexpr int64_t work_per_traced_work = 200;

// The dims are the digits of a number in base 3; all else is random.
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

// A seldom variant is dear. It is drawn afresh, or it would come with every child of one parent,
// and wherever a change of rank has moved another choice's 1 to its place.
class ChildSource : public MutatingSource {
 public:
  using MutatingSource::MutatingSource;

  int64_t answer(const Request& request) override {
    const int64_t inherited = MutatingSource::answer(request);
    const bool is_seldom =
        request.weights.size() == 2 && request.weights[0] == 100 - seldom_percent;
    return is_seldom ? random_.chance(seldom_percent) : inherited;
  }
};

}  // namespace

Plan plan_from(const Contract& contract, ChoiceSource& source) {
  Choices choose(source);
  std::optional<Case> c = generate(contract, choose);
  return {choose.recording(), std::move(c)};
}

// Each class starts in debt by one case, so that the small ones go first.
Planner::Planner(const Contract& contract, std::uint64_t seed)
    : contract_(contract),
      random_(seed),
      tracing_credit_(first_traced_work * work_per_traced_work) {
  for (std::size_t size = 0; size < size_classes.size(); ++size)
    spent_[size] = size_classes[size].volume / 2;
}

void Planner::charge(int64_t work) {
  spent_[account_] += work;
  tracing_credit_ += is_sampled_for_tracing_ ? -work * work_per_traced_work : work;
}

void Planner::choose_account() {
  const auto debt = [&](std::size_t account) {
    return static_cast<double>(spent_[account]) /
           (account == proposals_account ? proposals_percent : size_classes[account].percent);
  };
  account_ = 0;
  for (std::size_t account = 1; account < size_classes.size(); ++account) {
    if (debt(account) < debt(account_)) account_ = account;
  }
  if (!harvest_.proposals().empty() && debt(proposals_account) <= debt(account_))
    account_ = proposals_account;
}

Plan Planner::next(std::span<const int64_t> parent) {
  ++plans_;
  is_sampled_for_tracing_ = false;
  if (sweeps_ < sweep_length && plans_ % 3 == 0) return sweep();
  choose_account();
  if (account_ == proposals_account) {
    RecordedSource source(std::move(harvest_.proposals().front()));
    harvest_.proposals().pop_front();
    Plan plan = plan_from(contract_, source);
    plan.is_worth_tracing = true;
    return plan;
  }

  const int64_t volume = size_classes[account_].volume;
  // A parent is mostly small, and a large class is there to try large dims.
  const bool is_fresh = random_.chance(volume > 10'000 ? 75 : 50);
  ChildSource source(is_fresh ? parent.first(0) : parent, random_, volume, harvest_.constants());
  Plan plan = plan_from(contract_, source);
  if (!harvest_.matches().empty() && random_.chance(8))
    plan = with_matched_dims(std::move(plan), volume);
  else if (!harvest_.matches().empty() && random_.chance(volume > 10'000 ? 25 : 5))
    plan = past_thresholds(std::move(plan), volume);
  is_sampled_for_tracing_ =
      volume <= 1024 && (plans_ < 300 || random_.chance(3)) && tracing_credit_ > 0;
  plan.is_worth_tracing = is_sampled_for_tracing_;
  return plan;
}

Plan Planner::sweep() {
  account_ = 0;
  SweepSource source(random_, sweeps_++);
  return plan_from(contract_, source);
}

// Several at once, since `rows == 37 && cols == 4099` may be compiled with no branch between them.
Plan Planner::with_matched_dims(Plan plan, int64_t volume) {
  Buffer<int64_t> values = values_of(plan.choices);
  const DimMatch* const chosen[] = {&harvest_.matches()[random_.below(harvest_.matches().size())],
                                    &harvest_.matches()[random_.below(harvest_.matches().size())],
                                    &harvest_.matches()[random_.below(harvest_.matches().size())]};
  int turn = 0;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (plan.choices[index].kind != Request::Kind::dim) continue;
    if (random_.chance(50)) values[index] = std::min<int64_t>(values[index], 2);
    for (const DimMatch* match : chosen) {
      if (match->turn == turn)
        values[index] = match->constant + (random_.chance(70) ? 0 : random_.between(-1, 1));
    }
    ++turn;
  }
  return redrawn(std::move(plan), std::move(values), volume);
}

// A blocked kernel's last path needs a second block along every axis, which is seldom drawn by
// chance in a case that can be afforded.
Plan Planner::past_thresholds(Plan plan, int64_t volume) {
  Buffer<int64_t> values = values_of(plan.choices);
  int turn = 0;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (plan.choices[index].kind != Request::Kind::dim) continue;
    values[index] = random_.between(1, 3);
    int seen = 0;
    for (const DimMatch& match : harvest_.matches()) {
      if (match.turn == turn && random_.below(++seen) == 0) values[index] = match.constant + 1;
    }
    ++turn;
  }
  return redrawn(std::move(plan), std::move(values), volume);
}

Plan Planner::redrawn(Plan plan, Buffer<int64_t> values, int64_t volume) const {
  double product = 1;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (plan.choices[index].kind == Request::Kind::dim)
      product *= static_cast<double>(std::max<int64_t>(values[index], 1));
  }
  if (product > 4.0 * static_cast<double>(volume)) return plan;
  RecordedSource source(std::move(values));
  return plan_from(contract_, source);
}

}  // namespace shapefuzz

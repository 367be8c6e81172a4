#include "fuzzers/regions/survey.hpp"

#include "core/random_source.hpp"
#include "fuzzers/shrink/edits.hpp"
#include "oracles/admission.hpp"
#include "oracles/generate.hpp"
#include "oracles/oracle.hpp"

namespace shapefuzz {
namespace {

constexpr int rounds = 5;
constexpr int cases_per_round = 250;
constexpr int64_t work_per_round = 4'000'000;

// Draws cases afresh, and near those that are known to fail.
class Scout {
 public:
  Scout(const Contract& contract, const Case& smallest, const Recording& choices)
      : contract_(contract),
        failing_{smallest},
        volume_(std::max<int64_t>(4 * smallest.input_elements(), 1024)) {
    if (!choices.empty()) failing_choices_.push_back(values_of(choices));
  }

  std::optional<Case> next() {
    last_choices_.clear();
    const int64_t roll = random_.between(0, 99);
    std::optional<Case> c = roll < 40 ? resized() : drawn(roll < 70 && !failing_choices_.empty());
    if (!c || admit(contract_, *c)) return std::nullopt;
    return c;
  }

  void note_failure(const Case& c) {
    if (c.input_elements() <= volume_) failing_.push_back(c);
    if (!last_choices_.empty()) failing_choices_.push_back(last_choices_);
  }

 private:
  std::optional<Case> drawn(bool is_near) {
    const int64_t volume = random_.chance(50) ? volume_ : 64;
    RandomSource fresh(random_, volume);
    MutatingSource near(
        is_near ? failing_choices_[random_.below(failing_choices_.size())] : Buffer<int64_t>(),
        random_, volume_);
    Choices choose(is_near ? near : fresh);
    std::optional<Case> c = generate(contract_, choose);
    last_choices_ = values_of(choose.recording());
    return c;
  }

  int64_t near_dim(int64_t dim) {
    const int64_t roll = random_.between(0, 99);
    if (roll < 50) return std::max<int64_t>(dim + random_.between(-3, 9), 0);
    return roll < 65 ? random_.between(0, 3) : random_.between(0, 2 * dim + 16);
  }

  std::optional<Case> resized() {
    const Case& parent = failing_[random_.chance(35) ? 0 : random_.below(failing_.size())];
    if (!parent.symbols.empty()) {
      Buffer<int64_t> symbols = contract_.symbol_values(parent);
      int64_t& changed = symbols[random_.below(symbols.size())];
      changed = near_dim(changed);
      return with_symbols(contract_, parent, symbols, Keep::head);
    }
    if (!contract_.signature().is_open() || parent.input(0).rank() == 0) return std::nullopt;
    const int64_t dim = parent.input(0).dim(random_.between(0, parent.input(0).rank() - 1));
    std::vector<DimPlace> places = places_of(contract_, parent, dim);
    if (random_.chance(50)) std::erase_if(places, [&](DimPlace) { return random_.chance(50); });
    return with_dims(contract_, parent, places, near_dim(dim), Keep::head);
  }

  const Contract& contract_;
  Random random_{0};
  std::vector<Case> failing_;
  std::vector<Buffer<int64_t>> failing_choices_;
  Buffer<int64_t> last_choices_;
  int64_t volume_;
};

}  // namespace

Survey::Survey(const Contract& contract, const Case& smallest, const Recording& choices,
               const SurveyTest& test)
    : traits_(traits_of(contract)), samples_{sample_of(traits_, smallest, true)} {
  Scout scout(contract, smallest, choices);
  for (int round = 0; round < rounds; ++round) {
    int failures_left = std::max(test.most_failures / rounds, 1);
    int64_t work_left = work_per_round;
    const Region believed(rule_, traits_);
    for (int tries = 0; tries < cases_per_round && work_left > 0 && failures_left > 0; ++tries) {
      const std::optional<Case> c = scout.next();
      if (!c) continue;
      // Half of the failures that can be afforded are kept for surprises.
      if (failures_left <= test.most_failures / rounds / 2 && believed.contains(*c)) continue;
      const int64_t work = work_of(contract.op(), *c, contract.op().infer(*c).outputs);
      if (work > work_per_round) continue;
      work_left -= work;
      const std::optional<bool> fails = test.fails(*c);
      if (!fails) continue;
      samples_.push_back(sample_of(traits_, *c, *fails));
      if (!*fails) continue;
      scout.note_failure(*c);
      --failures_left;
    }
    rule_ = learn_rule(traits_, samples_);
  }
}

void Survey::add_failure(const Case& c) {
  samples_.push_back(sample_of(traits_, c, true));
  rule_ = learn_rule(traits_, samples_);
}

bool Survey::absorb(const Survey& other) {
  std::vector<Sample> both = samples_;
  both.insert(both.end(), other.samples_.begin(), other.samples_.end());
  const Rule joint = learn_rule(traits_, both);
  const bool holds_other =
      score_rule(joint, traits_, std::span(other.samples_).first(1)).inside == 1;
  if (joint.alternatives.size() > rule_.alternatives.size() || !holds_other ||
      !score_rule(joint, traits_, both).is_good())
    return false;
  samples_ = std::move(both);
  rule_ = joint;
  return true;
}

}  // namespace shapefuzz

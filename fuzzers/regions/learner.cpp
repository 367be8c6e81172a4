// Rules are chosen by minimum description length. The best rule minimizes the bits needed to state
// it, plus the bits needed to say which samples inside and outside it failed. A clause must
// therefore explain more than it costs, and a few cases that passed by luck do not earn one.

#include "fuzzers/regions/learner.hpp"

#include <bit>

namespace shapefuzz {
namespace {

// These limits keep a rule short enough to read, and the search for it fast.
constexpr int max_clauses = 4;
constexpr int max_alternatives = 3;
constexpr std::size_t beam_width = 6;
// A pass inside a rule may be a fault that the case's values hid, but a failure outside refutes the
// rule. So each failure outside costs this much extra.
constexpr double bits_for_a_failure_outside = 3;
constexpr double bits_for_an_alternative = 3;

using Conjunction = std::vector<const Candidate*>;
using Disjunction = std::vector<Conjunction>;

class Learner {
 public:
  Learner(const std::vector<Feature>& features, std::span<const Sample> samples)
      : candidates_(candidates_for(features, samples)),
        all_(samples_where(samples, [](const Sample&) { return true; })),
        failing_(samples_where(samples, [](const Sample& sample) { return sample.fails; })),
        total_(static_cast<int>(samples.size())),
        failures_(static_cast<int>(std::ranges::count_if(samples, &Sample::fails))),
        log_factorials_(samples.size() + 2) {
    for (std::size_t number = 2; number < log_factorials_.size(); ++number)
      log_factorials_[number] = log_factorials_[number - 1] + std::log2(number);
  }

  // Adds alternatives one at a time, each grown around an anchor: the first failing sample that the
  // earlier alternatives leave out. Returns the best rule seen on the way.
  Disjunction learn() {
    Disjunction best = {{}};
    Disjunction grown;
    for (std::size_t anchor = 0; anchor < total_ && grown.size() < max_alternatives; ++anchor) {
      if (!has(failing_, anchor) || has(inside_of(grown), anchor)) continue;
      grown.push_back(grow(grown, anchor));
      const Disjunction revised = revise(grown);
      if (length_of(revised) < length_of(best)) best = revised;
    }
    return best;
  }

 private:
  static double complexity_of(const Conjunction& clauses) {
    double bits = bits_for_an_alternative;
    for (const Candidate* candidate : clauses) bits += candidate->complexity;
    return bits;
  }

  SampleSet inside_of(const Conjunction& clauses) const {
    SampleSet inside = all_;
    for (const Candidate* candidate : clauses)
      std::ranges::transform(inside, candidate->holds, inside.begin(), std::bit_and());
    return inside;
  }

  SampleSet inside_of(const Disjunction& rule) const {
    SampleSet inside(all_.size());
    for (const Conjunction& clauses : rule)
      std::ranges::transform(inside, inside_of(clauses), inside.begin(), std::bit_or());
    return inside;
  }

  // Returns the bits needed to say how many of `count` samples failed, and which ones: log2((count
  // + 1) * C(count, failing)).
  double bits_for(int count, int failing) const {
    return log_factorials_[count + 1] - log_factorials_[failing] - log_factorials_[count - failing];
  }

  // Returns the bits needed to describe all the samples, given a rule that holds for `others |
  // (narrowed & clause)`. Each failure outside the rule adds `penalty`.
  double bits_for(const SampleSet& others, const SampleSet& narrowed, const SampleSet& clause,
                  double penalty) const {
    int inside = 0;
    int failing = 0;
    for (std::size_t word = 0; word < all_.size(); ++word) {
      const std::uint64_t held = others[word] | (narrowed[word] & clause[word]);
      inside += std::popcount(held);
      failing += std::popcount(held & failing_[word]);
    }
    // A rule that selects the passing samples would describe them just as briefly, so reject any
    // rule inside which failures are rarer than they are overall.
    if (failing * total_ < failures_ * inside) return INFINITY;
    return bits_for(inside, failing) + bits_for(total_ - inside, failures_ - failing) +
           penalty * (failures_ - failing);
  }

  // Returns the description length of the rule and the samples together, in bits.
  double length_of(const Disjunction& rule) const {
    double bits =
        bits_for(SampleSet(all_.size()), inside_of(rule), all_, bits_for_a_failure_outside);
    for (const Conjunction& clauses : rule) bits += complexity_of(clauses);
    return bits;
  }

  // Finds one more alternative that contains the sample `anchor`, by beam search. Failures outside
  // carry no penalty here, since a later alternative may cover them.
  Conjunction grow(const Disjunction& earlier, std::size_t anchor) const {
    using Scored = std::pair<double, Conjunction>;
    const SampleSet others = inside_of(earlier);
    Scored best = {bits_for(others, all_, all_, 0) + complexity_of({}), {}};
    std::vector<Scored> beam = {best};
    for (int depth = 0; depth < max_clauses; ++depth) {
      std::vector<Scored> next;
      for (const auto& [bits_before, clauses] : beam) {
        const SampleSet narrowed = inside_of(clauses);
        for (const Candidate& candidate : candidates_) {
          if (!has(candidate.holds, anchor)) continue;
          const double bits = bits_for(others, narrowed, candidate.holds, 0) +
                              complexity_of(clauses) + candidate.complexity;
          const auto place = std::ranges::lower_bound(next, bits, {}, &Scored::first);
          // An equal length is most likely the same clauses in another order.
          const bool is_repeat = place != next.end() && place->first == bits;
          if (place - next.begin() >= beam_width || is_repeat ||
              bits >= bits_before + candidate.complexity)
            continue;
          next.insert(place, {bits, clauses})->second.push_back(&candidate);
          if (next.size() > beam_width) next.pop_back();
        }
      }
      if (next.empty()) break;
      if (next.front().first < best.first) best = next.front();
      beam = std::move(next);
    }
    return best.second;
  }

  // Adds the clause that shortens the description most, if any does.
  void add_best_clause(Disjunction& rule, std::size_t alternative) const {
    Disjunction rest = rule;
    rest.erase(rest.begin() + alternative);
    const SampleSet others = inside_of(rest);
    const SampleSet narrowed = inside_of(rule[alternative]);
    const Candidate* best = nullptr;
    double shortest = bits_for(others, narrowed, all_, bits_for_a_failure_outside);
    for (const Candidate& candidate : candidates_) {
      if (alternative == 0 && !has(candidate.holds, 0)) continue;
      const double bits = bits_for(others, narrowed, candidate.holds, bits_for_a_failure_outside) +
                          candidate.complexity;
      if (bits >= shortest) continue;
      shortest = bits;
      best = &candidate;
    }
    if (best != nullptr) rule[alternative].push_back(best);
  }

  // Chooses each clause again, since the early ones were chosen without knowing the later ones.
  // Then drops the alternatives that do not shorten the description.
  Disjunction revise(Disjunction rule) const {
    for (int round = 0; round < 2; ++round) {
      for (std::size_t alternative = 0; alternative < rule.size(); ++alternative) {
        for (std::size_t left = rule[alternative].size(); left > 0; --left) {
          rule[alternative].erase(rule[alternative].begin());
          add_best_clause(rule, alternative);
        }
      }
    }
    for (std::size_t alternative = rule.size(); alternative-- > 0 && rule.size() > 1;) {
      Disjunction shorter = rule;
      shorter.erase(shorter.begin() + alternative);
      std::ranges::partition(
          shorter, [&](const Conjunction& clauses) { return has(inside_of(clauses), 0); });
      if (has(inside_of(shorter), 0) && length_of(shorter) <= length_of(rule)) rule = shorter;
    }
    return rule;
  }

  std::vector<Candidate> candidates_;
  SampleSet all_;
  SampleSet failing_;
  int total_;
  int failures_;
  std::vector<double> log_factorials_;
};

}  // namespace

Rule learn_rule(const std::vector<Feature>& features, std::span<const Sample> samples) {
  SHAPEFUZZ_ASSERT(!samples.empty() && samples.front().fails);
  Learner learner(features, samples);
  Rule rule;
  for (Conjunction& chosen : learner.learn()) {
    // Put a feature's thresholds before its remainders, as in "cols > 32 and cols % 8 != 0".
    std::ranges::sort(chosen, {}, [](const Candidate* candidate) {
      return std::tuple(candidate->feature, candidate->clause.modulus, candidate->clause.test);
    });
    std::vector<Clause>& clauses = rule.alternatives.emplace_back();
    for (const Candidate* candidate : chosen)
      clauses.push_back(features[candidate->feature].clause(
          candidate->clause.test, candidate->clause.value, candidate->clause.modulus));
  }
  return rule;
}

bool is_inside(const Rule& rule, const std::vector<Feature>& features,
               std::span<const int64_t> values) {
  const auto is_met = [&](const Clause& clause) {
    return meets(
        clause,
        values[std::ranges::find(features, clause.feature, &Feature::key) - features.begin()]);
  };
  return std::ranges::any_of(rule.alternatives, [&](const std::vector<Clause>& clauses) {
    return std::ranges::all_of(clauses, is_met);
  });
}

}  // namespace shapefuzz

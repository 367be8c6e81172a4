// Sequential covering: grow one conjunction greedily by information gain, prune it, set aside the
// failures that it holds, and repeat on the rest.

#include "fuzzers/regions/learner.hpp"

#include <bit>
#include <set>

namespace shapefuzz {
namespace {

constexpr int most_clauses = 4;
constexpr int most_alternatives = 3;

// A bit for each sample.
class SampleSet {
 public:
  template <class Test>
  SampleSet(std::span<const Sample> samples, const Test& test)
      : words_((samples.size() + 63) / 64) {
    for (std::size_t index = 0; index < samples.size(); ++index)
      words_[index / 64] |= std::uint64_t{test(samples[index])} << index % 64;
  }

  int count() const {
    int total = 0;
    for (const std::uint64_t word : words_) total += std::popcount(word);
    return total;
  }
  bool has(std::size_t index) const { return (words_[index / 64] >> index % 64 & 1) != 0; }

  friend SampleSet operator&(SampleSet a, const SampleSet& b) {
    for (std::size_t word = 0; word < a.words_.size(); ++word) a.words_[word] &= b.words_[word];
    return a;
  }
  friend SampleSet operator-(SampleSet a, const SampleSet& b) {
    for (std::size_t word = 0; word < a.words_.size(); ++word) a.words_[word] &= ~b.words_[word];
    return a;
  }

 private:
  std::vector<std::uint64_t> words_;
};

struct Candidate {
  std::size_t trait;
  Clause::Test test;
  int64_t value;
  SampleSet holds;
};

bool holds(const Sample& sample, std::size_t trait, const Clause& clause) {
  return sample.traits[trait] != no_value && clause.holds_for(sample.traits[trait]);
}

// Of the thresholds that part the same samples, the one that a kernel's author would have written.
int64_t roundest_between(int64_t passing, int64_t failing) {
  const int64_t direction = failing > passing ? 1 : -1;
  if (std::min(passing, failing) < 0) return failing;
  for (int64_t unit = int64_t{1} << 40; unit >= 8; unit /= 2) {
    const int64_t edge = direction > 0 ? failing / unit * unit : (failing + unit - 1) / unit * unit;
    if (edge == failing) return edge;
    if (edge > 0 && (edge - passing) * direction >= 0) return edge + direction;
  }
  return failing;
}

std::vector<std::pair<Clause::Test, int64_t>> tests_for(const Trait& trait,
                                                        const std::set<int64_t>& failing,
                                                        const std::set<int64_t>& seen) {
  using enum Clause::Test;
  if (trait.scale == Trait::Scale::flag) return {{equal, 1}, {equal, 0}};
  if (trait.scale == Trait::Scale::difference)
    return {{equal, 0}, {unequal, 0}, {at_least, 1}, {at_most, -1}, {at_least, 0}, {at_most, 0}};

  std::vector<std::pair<Clause::Test, int64_t>> tests;
  if (trait.scale != Trait::Scale::amount) {
    for (const int64_t value : failing) tests.emplace_back(equal, value);
  }
  if (trait.scale == Trait::Scale::category) {
    for (const int64_t value : seen) tests.emplace_back(unequal, value);
    return tests;
  }
  for (const int64_t value : failing) {
    const auto at = seen.find(value);
    if (at != seen.begin()) tests.emplace_back(at_least, roundest_between(*std::prev(at), value));
    if (std::next(at) != seen.end())
      tests.emplace_back(at_most, roundest_between(*std::next(at), value));
  }
  if (trait.scale == Trait::Scale::size) {
    for (const int64_t divisor : {2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 3, 5, 6, 7}) {
      tests.emplace_back(not_multiple_of, divisor);
      tests.emplace_back(multiple_of, divisor);
    }
    tests.emplace_back(unequal, 1);
  }
  return tests;
}

std::vector<Candidate> candidates_for(const std::vector<Trait>& traits,
                                      const std::vector<Sample>& samples) {
  std::vector<Candidate> candidates;
  for (std::size_t trait = 0; trait < traits.size(); ++trait) {
    std::set<int64_t> failing;
    std::set<int64_t> seen;
    for (const Sample& sample : samples) {
      if (sample.traits[trait] == no_value) continue;
      seen.insert(sample.traits[trait]);
      if (sample.fails) failing.insert(sample.traits[trait]);
    }
    for (const auto& [test, value] : tests_for(traits[trait], failing, seen)) {
      const Clause clause{.test = test, .value = value};
      candidates.push_back({trait, test, value, SampleSet(samples, [&](const Sample& sample) {
                              return holds(sample, trait, clause);
                            })});
    }
  }
  return candidates;
}

class Grower {
 public:
  Grower(const std::vector<Candidate>& candidates, const SampleSet& failing,
         const SampleSet& passing, std::size_t anchor)
      : candidates_(candidates), failing_(failing), passing_(passing), anchor_(anchor) {}

  std::vector<const Candidate*> grow() {
    while (chosen_.size() < most_clauses && improve(chosen_.size(), nullptr)) {
    }
    // An early choice was made without knowing the later ones.
    for (int round = 0; round < 2; ++round) {
      for (std::size_t place = 0; place < chosen_.size();) {
        const Candidate* removed = chosen_[place];
        chosen_.erase(chosen_.begin() + place);
        if (improve(place, removed)) ++place;
      }
    }
    std::ranges::sort(chosen_);
    return chosen_;
  }

  SampleSet among(SampleSet samples) const {
    for (const Candidate* candidate : chosen_) samples = samples & candidate->holds;
    return samples;
  }

 private:
  // Adds the best clause at `place`, if one is worth its length.
  bool improve(std::size_t place, const Candidate* incumbent) {
    const SampleSet failing = among(failing_);
    const SampleSet passing = among(passing_);
    const double failures = failing.count();
    const double passes = passing.count();
    if (passes <= 0.03 * failures) return false;

    const Candidate* best = nullptr;
    double best_gain = 0;
    for (const Candidate& candidate : candidates_) {
      if (!candidate.holds.has(anchor_)) continue;
      const double kept = (failing & candidate.holds).count();
      const double admitted = (passing & candidate.holds).count();
      // While growing, reward purity; when revising, the fewest mistakes, with a lost failure the
      // worse one. Later traits have to do clearly better than those that read well.
      const double gain =
          incumbent == nullptr
              ? kept * std::log2(kept / (kept + admitted) * (failures + passes) / failures)
              : passes - admitted - 4 * (failures - kept);
      const bool is_same_trait = best != nullptr && best->trait == candidate.trait;
      if (gain > (is_same_trait ? best_gain
                                : best_gain + (incumbent == nullptr ? 0.02 * best_gain : 1.5))) {
        best = &candidate;
        best_gain = gain;
      }
    }
    if (best == nullptr) return false;
    chosen_.insert(chosen_.begin() + place, best);
    return true;
  }

  const std::vector<Candidate>& candidates_;
  const SampleSet& failing_;
  const SampleSet& passing_;
  std::size_t anchor_;
  std::vector<const Candidate*> chosen_;
};

}  // namespace

Sample sample_of(const std::vector<Trait>& traits, const Case& c, bool fails) {
  Sample sample{.fails = fails};
  for (const Trait& trait : traits) sample.traits.push_back(trait.of(c));
  return sample;
}

Rule learn_rule(const std::vector<Trait>& traits, const std::vector<Sample>& samples) {
  const std::vector<Candidate> candidates = candidates_for(traits, samples);
  const SampleSet passing(samples, [](const Sample& sample) { return !sample.fails; });
  SampleSet failing(samples, [](const Sample& sample) { return sample.fails; });
  Rule rule;
  for (std::size_t anchor = 0;
       anchor < samples.size() && rule.alternatives.size() < most_alternatives; ++anchor) {
    if (!failing.has(anchor)) continue;
    Grower grower(candidates, failing, passing, anchor);
    std::vector<Clause> clauses;
    for (const Candidate* candidate : grower.grow())
      clauses.push_back(traits[candidate->trait].clause(candidate->test, candidate->value));
    const SampleSet covered = grower.among(failing);
    if (anchor == 0 || covered.count() > grower.among(passing).count())
      rule.alternatives.push_back(std::move(clauses));
    failing = failing - covered;
  }
  return rule;
}

bool RuleScore::is_good() const {
  return failing_inside >= 5 && failing_inside >= 0.8 * inside &&
         failing_outside <= 0.03 * failing_inside;
}

RuleScore score_rule(const Rule& rule, const std::vector<Trait>& traits,
                     std::span<const Sample> samples) {
  RuleScore score;
  for (const Sample& sample : samples) {
    const bool is_inside =
        std::ranges::any_of(rule.alternatives, [&](const std::vector<Clause>& clauses) {
          return std::ranges::all_of(clauses, [&](const Clause& clause) {
            return holds(sample,
                         std::ranges::find(traits, clause.trait, &Trait::name) - traits.begin(),
                         clause);
          });
        });
    ++(is_inside ? score.inside : score.outside);
    if (sample.fails) ++(is_inside ? score.failing_inside : score.failing_outside);
  }
  return score;
}

}  // namespace shapefuzz

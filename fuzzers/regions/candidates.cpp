#include "fuzzers/regions/candidates.hpp"

#include <bit>
#include <map>
#include <set>

#include "fuzzers/regions/reals.hpp"

namespace shapefuzz {
namespace {

using enum Clause::Test;
using Scale = Feature::Scale;

// Every clause costs this many bits, besides the cost of its feature and of its test. All the costs
// in this file are priors: they rank conditions by how likely a kernel is to have them.
constexpr double complexity_of_a_clause = 3;

// Returns the cost of a constant: least for 0 and 1, then for powers of two.
double complexity_of(int64_t number) {
  const auto size = static_cast<std::uint64_t>(std::abs(number));
  if (size <= 1) return static_cast<double>(size);
  return std::has_single_bit(size) ? 2.5 : 3 + std::log2(static_cast<double>(size));
}

double complexity_of(Scale scale, const Clause& clause) {
  if (scale == Scale::flag) return clause.value == 1 ? 0 : 2;
  if (scale == Scale::category || scale == Scale::difference) return clause.test == equal ? 1 : 1.5;
  if (clause.modulus != 0) {
    const double remainder = clause.value != 0      ? 2 + std::log2(clause.modulus)
                             : clause.test == equal ? 2
                                                    : 0;
    return (std::has_single_bit(static_cast<std::uint64_t>(clause.modulus)) ? 2.5 : 8) + remainder;
  }
  if (scale == Scale::amount) return 4;
  if (scale == Scale::real) return 3 + 2 * significant_digits(real_at(clause.value));
  if (clause.test == equal) return complexity_of(clause.value);
  if (clause.test == unequal) return 3 + complexity_of(clause.value);
  // "n >= 33" can be read as "n > 32", so a threshold costs what its cheaper form does. An upper
  // limit costs more, since faults are more often above a threshold than below.
  const int64_t other_side = clause.test == at_least ? clause.value - 1 : clause.value + 1;
  return std::min(complexity_of(clause.value), complexity_of(other_side) + 0.1) +
         (clause.test == at_most ? 2 : 0.1);
}

// Picks a threshold between a passing value, `outside`, and a failing one, `inside`. All such
// thresholds separate the same samples, so it picks the roundest, which a kernel most likely has.
// With 20 outside and 45 inside, it returns 33, for "n > 32".
int64_t roundest_between(int64_t outside, int64_t inside, Scale scale) {
  if (scale == Scale::real)
    return ordinal_of(roundest_real_between(real_at(outside), real_at(inside)));
  const int64_t direction = inside > outside ? 1 : -1;
  const int64_t base = scale == Scale::amount ? 10 : 2;
  for (int64_t unit = base == 10 ? 1'000'000'000'000'000'000 : int64_t{1} << 40; unit >= 8;
       unit /= base) {
    // The multiple of the unit that is nearest to `inside`, on the side of `outside`.
    int64_t boundary = inside / unit * unit;
    if ((boundary - inside) * direction > 0) boundary -= direction * unit;
    if (boundary == inside) return boundary;
    if (boundary == 0 || (boundary - outside) * direction < 0) continue;
    if (scale != Scale::amount) return boundary + direction;
    if (boundary != outside) return boundary;
  }
  return inside;
}

// Whether the clause stays true when elements are added to a tensor: see Feature::trend.
bool follows_trend(const Feature& feature, const Clause& clause) {
  if (feature.trend == 0) return true;
  if (feature.scale == Scale::flag) return clause.value == 1;
  return clause.test == (feature.trend > 0 ? at_least : at_most);
}

// Adds tests of remainders, such as `n % 8 != 0`, `n % 8 == 1` and `n % 32 > 16`, for the usual
// vector and tile widths.
void add_remainders(const std::set<int64_t>& failing, std::vector<Clause>& clauses) {
  for (const int64_t modulus :
       {2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 3, 5, 6, 7, 12, 24, 48, 96}) {
    clauses.push_back({.test = unequal, .modulus = modulus});
    std::set<int64_t> remainders;
    for (const int64_t value : failing) remainders.insert(value % modulus);
    // If the failures have many different remainders, no single one explains them, so only the
    // likeliest are tried.
    constexpr std::size_t max_distinct_remainders = 3;
    if (remainders.size() > max_distinct_remainders) remainders = {0, 1, modulus - 1};
    for (const int64_t remainder : remainders)
      clauses.push_back({.value = remainder, .modulus = modulus});
    for (int64_t part = 1; part < modulus && modulus <= 256 && modulus % part == 0; part *= 2) {
      if (part > 1) clauses.push_back({.test = at_least, .value = part, .modulus = modulus});
      clauses.push_back({.test = at_least, .value = part + 1, .modulus = modulus});
    }
  }
}

// Returns the tests worth trying on one feature, given its values in failing and passing samples.
std::vector<Clause> clauses_for(Scale scale, const std::set<int64_t>& failing,
                                const std::set<int64_t>& passing) {
  const auto clause = [](Clause::Test test, int64_t value) {
    return Clause{.test = test, .value = value};
  };
  if (scale == Scale::flag) return {clause(equal, 1), clause(equal, 0)};
  if (scale == Scale::difference) {
    return {clause(equal, 0),    clause(unequal, 0),  clause(at_least, 1),
            clause(at_most, -1), clause(at_least, 0), clause(at_most, 0)};
  }

  std::vector<Clause> clauses;
  if (scale != Scale::amount && scale != Scale::real) {
    for (const int64_t value : failing) clauses.push_back(clause(equal, value));
    for (const int64_t value : passing) {
      if (scale != Scale::size || value == 1) clauses.push_back(clause(unequal, value));
    }
  }
  if (scale == Scale::category) return clauses;
  // A threshold is useful only between a failing value and a neighbouring passing one.
  for (auto at = failing.begin(); at != failing.end(); ++at) {
    const auto below = passing.lower_bound(*at);
    if (below != passing.begin() && (at == failing.begin() || *std::prev(below) >= *std::prev(at)))
      clauses.push_back(clause(at_least, roundest_between(*std::prev(below), *at, scale)));
    const auto above = passing.upper_bound(*at);
    if (above != passing.end() && (std::next(at) == failing.end() || *above <= *std::next(at)))
      clauses.push_back(clause(at_most, roundest_between(*above, *at, scale)));
  }
  if (scale != Scale::size) return clauses;
  // Without "n > 0", a pass at n = 0 would be explained by a clause such as `n % 4096 != 0`.
  if (passing.contains(0)) clauses.push_back(clause(at_least, 1));
  add_remainders(failing, clauses);
  return clauses;
}

}  // namespace

std::vector<Candidate> candidates_for(const std::vector<Feature>& features,
                                      std::span<const Sample> samples) {
  std::vector<Candidate> candidates;
  std::map<SampleSet, std::size_t> places;
  for (std::size_t feature = 0; feature < features.size(); ++feature) {
    std::set<int64_t> failing;
    std::set<int64_t> passing;
    for (const Sample& sample : samples) {
      if (sample.features[feature] != no_value)
        (sample.fails ? failing : passing).insert(sample.features[feature]);
    }
    if (failing.empty()) continue;
    for (const Clause& clause : clauses_for(features[feature].scale, failing, passing)) {
      if (!follows_trend(features[feature], clause)) continue;
      Candidate candidate{feature, clause,
                          complexity_of_a_clause + features[feature].complexity +
                              complexity_of(features[feature].scale, clause),
                          samples_where(samples, [&](const Sample& sample) {
                            return meets(clause, sample.features[feature]);
                          })};
      const auto [place, is_new] = places.try_emplace(candidate.holds, candidates.size());
      if (is_new) {
        candidates.push_back(std::move(candidate));
      } else if (candidate.complexity < candidates[place->second].complexity) {
        candidates[place->second] = std::move(candidate);
      }
    }
  }
  return candidates;
}

}  // namespace shapefuzz

// Lists the candidate clauses from which learner.hpp builds a rule, such as "cols > 32". Each comes
// with its cost in bits and the set of samples that it holds for.
#pragma once

#include <span>
#include <vector>

#include "fuzzers/regions/features.hpp"

namespace shapefuzz {

// A case that has been run, reduced to its features and its result.
struct Sample {
  // The value of each feature, in the order of the feature list.
  std::span<const int64_t> features;
  bool fails = false;
};

// A set of samples, with one bit for each.
using SampleSet = std::vector<std::uint64_t>;

inline bool has(const SampleSet& set, std::size_t sample) {
  return (set[sample / 64] >> sample % 64 & 1) != 0;
}

template <class Test>
SampleSet samples_where(std::span<const Sample> samples, const Test& test) {
  SampleSet set((samples.size() + 63) / 64);
  for (std::size_t index = 0; index < samples.size(); ++index)
    set[index / 64] |= std::uint64_t{test(samples[index])} << index % 64;
  return set;
}

struct Candidate {
  std::size_t feature = 0;
  // The clause's `feature` and `text` are left empty until it is chosen for a rule.
  Clause clause;
  // The cost of stating the clause, in bits. It is low for conditions that kernels often have, such
  // as `n % 8 != 0`, and high for unlikely ones, such as `n % 7 == 3`.
  double complexity = 0;
  SampleSet holds;
};

// Returns the clauses that might separate the failing samples from the passing ones. Of several
// that hold for the same samples, only the least complex is kept.
std::vector<Candidate> candidates_for(const std::vector<Feature>& features,
                                      std::span<const Sample> samples);

}  // namespace shapefuzz

// The clauses that a rule may be made of, each with the samples that it holds for.
#pragma once

#include <span>
#include <vector>

#include "fuzzers/regions/features.hpp"

namespace shapefuzz {

struct Sample {
  // In the order of the features.
  std::span<const int64_t> features;
  bool fails = false;
};

// A bit for each sample.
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
  // Without its feature's name or its text.
  Clause clause;
  // How surprising it is, in bits, that a kernel's author would have made this the condition.
  double complexity = 0;
  SampleSet holds;
};

// Of those that hold for the same samples, only the least odd.
std::vector<Candidate> candidates_for(const std::vector<Feature>& features,
                                      std::span<const Sample> samples);

}  // namespace shapefuzz

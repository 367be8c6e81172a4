// What rules can say about a target's cases. A feature is a named integer: a symbol, an attribute,
// a dim, or a flag such as "x holds NaN".
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/finding/rule.hpp"
#include "oracles/contract/contract.hpp"

namespace shapefuzz {

// The value of a feature that a case lacks, such as a dim of an input that is left out.
inline constexpr int64_t no_value = INT64_MIN;

inline bool meets(const Clause& clause, int64_t value) {
  return value != no_value && clause.holds_for(value);
}

struct Feature {
  enum class Scale : std::uint8_t {
    flag,        // 0 or 1.
    category,    // Compared only for equality.
    size,        // Compared in every way, remainders included.
    count,       // The same without remainders: a rank, or an axis.
    amount,      // Compared only with thresholds.
    real,        // The same, of a real number, which is given by its ordinal.
    difference,  // Of two sizes; compared only with 0.
  };

  std::string name;
  Scale scale = Scale::flag;
  // How surprising it is, in bits, that a fault should depend on this feature.
  double complexity = 0;
  std::function<int64_t(const Case&)> of;
  // What a flag's absence reads as, or the name of each category, or the two sides of a difference.
  // A real may have a format for `at least`, and one for `at most`.
  std::vector<std::string> words;
  // The input whose values it reads, or -1.
  int reads_values_of = -1;
  // 1 if more elements can only raise it, as with "x holds NaN" or max(x), and -1 if they can only
  // lower it. A fault in one row does not go away for another row's values, so a rule never asks
  // that such a feature stay small.
  int trend = 0;
  // For a way of making the call, such as a variant or a layout: the same case, made in the other
  // ways. If those fail too, the feature plays no part.
  std::function<std::vector<Case>(const Case&)> other_ways;

  Clause clause(Clause::Test test, int64_t value, int64_t modulus = 0) const;
};

std::vector<Feature> features_of(const Contract& contract);

// The inputs that features are about: the signature's, or for `Op(*)` the operator's.
inline std::size_t described_inputs(const Contract& contract) {
  return std::max(contract.input_count(), contract.op().inputs.size());
}

template <class Test>
bool holds_any(const Tensor& tensor, const Test& test) {
  for (int64_t position = 0, size = tensor.size(); position < size; ++position) {
    if (test(tensor.real(position))) return true;
  }
  return false;
}

// Those of one input's values.
void add_value_features(const Contract& contract, int input, std::vector<Feature>& features);

}  // namespace shapefuzz

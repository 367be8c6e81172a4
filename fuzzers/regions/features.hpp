// Lists what a rule can say about a target's cases. A feature is an integer that is read from a
// case: a symbol, an attribute, a dim, or a flag such as "x holds NaN".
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

  // Stored rules refer to it by this, so it must never change: "rows * cols", or "has_nan(x)".
  std::string key;
  Scale scale = Scale::flag;
  // How surprising it is, in bits, that a fault should depend on this feature.
  double complexity = 0;
  std::function<int64_t(const Case&)> of;
  // How a clause reads. A flag has its wording when set and when not, a category the name of each
  // value, and a difference its two sides. A number may have formats for `at least` and `at most`,
  // and is otherwise shown by its key.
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

  // Whether it is a product of sizes, so that a rule about it could as well be about its factors.
  bool is_product = false;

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

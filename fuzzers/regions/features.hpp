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

// Whether a feature's value satisfies the clause. A missing value satisfies none.
inline bool meets(const Clause& clause, int64_t value) {
  return value != no_value && clause.holds_for(value);
}

struct Feature {
  // The kind of value, which decides the tests that a clause may make on it.
  enum class Scale : std::uint8_t {
    flag,        // 0 or 1.
    category,    // Compared only for equality.
    size,        // Compared in every way, remainders included.
    count,       // Like `size`, but without remainders: a rank, or an axis.
    amount,      // Compared only with thresholds.
    real,        // Like `amount`, for a real number encoded by ordinal_of().
    difference,  // The difference of two numbers, compared only with 0.
  };

  // The feature's name, such as "rows * cols" or "has_nan(x)". Stored rules refer to it, so it must
  // never change.
  std::string key;
  Scale scale = Scale::flag;
  // The cost in bits of using this feature in a rule. It is higher for features that faults are
  // less likely to depend on.
  double complexity = 0;
  // Reads the feature from a case. It returns `no_value` if the case lacks it.
  std::function<int64_t(const Case&)> of;
  // The wording of clauses, which depends on the scale:
  // - A flag has its text when set, and its text when clear.
  // - A category has the name of each value.
  // - A difference has the names of its two sides.
  // - A count or a real may have formats for "at least" and "at most". Otherwise its key is shown.
  std::vector<std::string> words;
  // The position of the input whose element values the feature reads, or -1 if it reads none.
  int reads_values_of = -1;
  // 1 if adding elements can only raise the feature, as with "x holds NaN" or max(x), -1 if that
  // can only lower it, and otherwise 0. A fault in one row is not cured by the values in other
  // rows, so a rule may say "x holds NaN" but never "x holds no NaN".
  int trend = 0;
  // Set only for a setting of the call, such as a variant or a layout. It returns copies of a case
  // with that setting changed. If they all fail too, the setting is irrelevant.
  std::function<std::vector<Case>(const Case&)> with_other_settings;

  // Whether it is a product of sizes, so that a rule about it could as well be about its factors.
  bool is_product = false;

  // Returns a clause that tests this feature, with its text filled in.
  Clause clause(Clause::Test test, int64_t value, int64_t modulus = 0) const;
};

// Returns all the features of a target's cases. They refer to the contract, which must outlive
// them.
std::vector<Feature> features_of(const Contract& contract);

// Returns the number of inputs that have features: the signature's, or for `Op(*)` the operator's.
inline std::size_t described_inputs(const Contract& contract) {
  return std::max(contract.input_count(), contract.op().inputs.size());
}

// Whether any element of the tensor passes the test.
template <class Test>
bool holds_any(const Tensor& tensor, const Test& test) {
  if (tensor.dtype == DType::f32) return std::ranges::any_of(tensor.as<float>(), test);
  for (int64_t position = 0, size = tensor.size(); position < size; ++position) {
    if (test(tensor.real(position))) return true;
  }
  return false;
}

// Appends the features that read one input's values, such as "has_nan(x)" and "max(x)".
void add_value_features(const Contract& contract, int input, std::vector<Feature>& features);

}  // namespace shapefuzz

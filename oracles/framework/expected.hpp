// Defines what the oracle says of a case: whether it has a right answer, and the types and values
// of its outputs.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "core/tensor/tensor.hpp"
#include "oracles/numbers/arithmetic.hpp"

namespace shapefuzz {

enum class CaseClass : std::uint8_t {
  defined,      // The kernel must return the right shape and values.
  invalid,      // It must refuse.
  unspecified,  // It may do either, but must stay safe.
};

// The class of a case, and the reason for it.
struct Validity {
  CaseClass case_class = CaseClass::defined;
  // This also identifies the check that failed. An accepted finding of a missing check is matched
  // on it, so it must not be reworded.
  const char* why = "";
  // Whether only a kernel that validates its input is given such a case.
  bool needs_validation = false;

  bool is_defined() const { return case_class == CaseClass::defined; }
  bool is_invalid() const { return case_class == CaseClass::invalid; }
};

// Marks an input that breaks the specification, such as an axis out of range.
constexpr Validity invalid(const char* why) { return {CaseClass::invalid, why, true}; }
// Marks an ordinary input that the specification gives no answer for, such as the mean of nothing.
constexpr Validity unspecified(const char* why) { return {CaseClass::unspecified, why, false}; }
// Marks an input that a kernel may assume it never gets, such as a zero divisor.
constexpr Validity out_of_contract(const char* why) { return {CaseClass::unspecified, why, true}; }

// The answer of an operator's shape rule. An invalid case has no outputs.
struct Inferred {
  Validity validity;
  Buffer<TensorType> outputs;

  Inferred(Validity invalidity) : validity(invalidity) {}
  Inferred(const TensorType& output, Validity caveat = {}) : validity(caveat), outputs{output} {}
  Inferred(Buffer<TensorType> all, Validity caveat = {})
      : validity(caveat), outputs(std::move(all)) {}
};

// One output. Computed floats have estimates, and copies and integers are exact.
struct ExpectedTensor {
  // If there are estimates, this has a type but no values.
  Tensor exact;
  Buffer<Estimate> estimates;
  // For integers that may have several values: the allowed range of each. Otherwise it is empty.
  Buffer<IntegerRange> ranges;
  // How many of the exact elements are undecided, since `also_allowed` admits their neighbours.
  int64_t loose = 0;

  // Returns one right answer.
  Tensor rounded() const;
};

// For each element of one output, whether it is right even if it differs from the expected one.
using ElementFlags = Buffer<std::uint8_t>;

// What a SHAPEFUZZ_CHECK made of a kernel's outputs.
struct CheckedProperties {
  int64_t held = 0;
  // Those that depend on a comparison which rounding could have changed.
  int64_t undecided = 0;
  // The text of the first one that failed.
  std::optional<std::string> broken;
};

// The answer of an operator's reference. Only a defined case has outputs.
struct Expected {
  Validity validity;
  Buffer<ExpectedTensor> outputs;
  // Judges a kernel's outputs where the specification allows several answers, as for a tie.
  std::function<ElementFlags(std::span<const Tensor> actual, int output)> also_allowed;
  // Whether several threads may write one element, and any of them win.
  bool stores_may_race = false;
  // Whether an exact float must also have the expected sign if it is zero.
  bool is_bit_for_bit = false;
  // For an operator that has properties in place of one right answer. `outputs` is then empty.
  std::function<CheckedProperties(std::span<const Tensor> actual)> check;
  // For a backward pass: the outputs of the forward pass, in order, which the kernel may read.
  Buffer<Tensor> saved;

  Expected(Validity without_answer = {}) : validity(without_answer) {}
  Expected(Tensor output) { outputs.push_back({.exact = std::move(output)}); }

  // Returns the outputs of `first` followed by those of `second`. If either is not defined, that
  // one is returned instead. Only `first` keeps its `also_allowed` and `stores_may_race`.
  friend Expected operator+(Expected first, Expected second);
};

}  // namespace shapefuzz

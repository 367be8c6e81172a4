// Says which values an input may hold, and which are most worth drawing.
// fuzzers/generate/values.hpp fills tensors from these.
#pragma once

#include "core/case/structure.hpp"

namespace shapefuzz {

// Both ends are included.
struct RealRange {
  double low = -INFINITY;
  double high = INFINITY;
};

// The values that a signature allows: `in 0..n`, or `finite`. No case has any other.
struct ValueLimits {
  IntegerRange integers;
  // Its ends are numbers of the tensor's type.
  RealRange reals;
  bool finite = false;
  // For a range that includes an infinity.
  bool excludes_nan = false;

  bool admits(const Tensor& tensor) const;
  // Moves each value to the nearest that is admitted.
  void clamp(Tensor& tensor) const;
};

// What an operator says of one of its inputs. Some cases are drawn outside it on purpose.
struct Domain {
  // For indices, lengths and masks.
  StructurePtr structure;

  // The other fields are hints, which make it likelier that a case has a well-defined answer with a
  // tight bound.

  // For an argument with few defined answers elsewhere, such as a variance or a divisor.
  bool mostly_positive = false;
  bool mostly_nonzero = false;
  // Nearly all tensors keep to this range, since a value outside it may leave the case unspecified.
  std::optional<RealRange> defined;
  // Most tensors keep their finite floats to this range, outside which bounds are of little use.
  std::optional<RealRange> decidable;
  // For floats that stand for integers, as exponents do.
  bool mostly_whole = false;
  // How many of the values are multiplied together, so that most products can be kept in range.
  int64_t factors = 0;
  // For a mask that is added to scores, and so is often -inf.
  bool is_additive_mask = false;
  // How many terms one result adds up, or 0 if the operator does not say.
  int64_t terms = 0;
  // Whether each term is a product of elements of two inputs.
  bool is_paired = false;
  // For the input of a softmax, of which models mask long runs.
  bool is_scores = false;
  // The axis that sums and masks run along. A negative one counts from the end.
  int line_axis = -1;

  bool holds_indices() const { return structure && structure->holds_indices(); }
};

}  // namespace shapefuzz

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

// The values that a signature allows, as set by `in 0..n` or `finite`. Unlike a Domain, these
// limits hold for every case.
struct ValueLimits {
  IntegerRange integers;
  // Both ends are representable in the tensor's dtype.
  RealRange reals;
  bool finite = false;
  // This rules out NaN where `finite` cannot, because an infinity is allowed.
  bool excludes_nan = false;
  // Set by words such as `distinct` and `offsets(n)`. It then says which integers are allowed.
  StructurePtr structure;

  bool admits(const Tensor& tensor) const;
  // Moves each value that is out of range to the nearest end of the range, and repairs the
  // structure. NaN is left as it is.
  void clamp(Tensor& tensor) const;
};

// Describes the values that an operator expects in one of its inputs. Some cases are deliberately
// drawn outside the domain.
struct Domain {
  // The structure of indices, lengths or a mask. It is null for ordinary data.
  StructurePtr structure;

  // The other fields are hints, which make it likelier that a case has a well-defined answer with a
  // tight bound.

  // These are for an argument such as a variance or a divisor, for which other values seldom give a
  // defined answer.
  bool mostly_positive = false;
  bool mostly_nonzero = false;
  // Nearly all tensors keep to this range, since a value outside it may leave the case unspecified.
  std::optional<RealRange> defined;
  // Most tensors keep their finite floats in this range, since outside it the error bounds are too
  // wide to be useful.
  std::optional<RealRange> decidable;
  // For floats that stand for integers, as exponents do.
  bool mostly_whole = false;
  // For the scale of quantized values. It is mostly positive, and often a power of two, with which
  // a quotient can be exactly halfway between two integers.
  bool is_scale = false;
  // For quantized integers. They often take their type's whole range, since sums are kept wider.
  bool is_quantized = false;
  // How many of the values are multiplied together, so that most products can be kept in range.
  int64_t factors = 0;
  // For a mask that is added to scores, and so is often -inf.
  bool is_additive_mask = false;
  // How many terms one result adds up, or 0 if the operator does not say.
  int64_t terms = 0;
  // Whether each term is a product of elements of two inputs.
  bool is_paired = false;
  // For the input of a softmax, in which models mask out long runs of elements.
  bool is_scores = false;
  // The axis that sums and masks run along. A negative one counts from the end.
  int line_axis = -1;

  bool holds_indices() const { return structure && structure->holds_indices(); }
};

}  // namespace shapefuzz

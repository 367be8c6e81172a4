// Fills input tensors with values. Most elements come from one drawn distribution and seed, and
// then a few are overwritten with hard values, such as NaN. Recording a choice for every element
// would leave most of them constant, since a recording that has run out answers 0.
#pragma once

#include "core/case/value_constraint.hpp"

namespace shapefuzz {

// The kinds of data that a tensor is filled with. float_values.cpp defines each for floats, and
// integer_values.cpp for integers. Corpora record these by number, so the order must not change.
enum class Distribution : std::uint8_t {
  // The first three are small integers, so their sums are exact in any order.
  counting,
  small_integers,
  positive_integers,
  normal,
  unit_interval,
  negative,
  far_from_zero,
  large_mean,
  ties,
  ramp,
  cancelling,
  mixed_scales,
  subnormal,
  huge,
  special,
  // In the last two, only a few terms of a sum matter, so its error bound stays tight however long
  // the sum is.
  sparse,
  masked,
};

// Properties of a case that make some distributions more useful than usual.
struct DistributionBias {
  // The case's sums are so long that on dense data the error bound would hide a wrong answer.
  bool is_bound_wide = false;
  // The input holds scores, as for a softmax, in lines long enough to span several of a kernel's
  // tiles.
  bool has_long_scores = false;
  // The operator adds up its inputs or their products, so masked data would test nothing.
  bool is_sum = false;
};

Distribution draw_distribution(Choices& choose, DistributionBias bias = {});

// Returns the number of terms in the longest sum over a tensor. If the operator does not say, this
// is the tensor's longest dim.
int64_t terms_of(const Tensor& tensor, const Domain& domain);

// Allocates the tensor and fills it within `limits`. Returns false if it has elements and the
// limits allow no value.
bool draw_values(Choices& choose, Tensor& tensor, Distribution distribution,
                 const ValueLimits& limits, const Domain& domain);

// Replaces one index with a value that is usually outside its valid range, to test a kernel's
// validation. Does nothing if `limits` rule out the value that was drawn.
void draw_out_of_range_index(Choices& choose, Tensor& tensor, const ValueLimits& limits,
                             const Structure& structure);

// Draws an f32 for an attribute with a range. If the range has one sign, each order of magnitude in
// it is as likely as any other.
double draw_real(Choices& choose, RealRange range);

// Whether the value is a multiple of 1/8 from -8 to 8. Every float type holds these exactly, and
// they are far from overflow and underflow.
bool is_simple_value(double value);

}  // namespace shapefuzz

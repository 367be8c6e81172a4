// Fills tensors. Bulk values come from a drawn distribution and seed, since drawing each one would
// leave most of them constant; a few drawn elements go on top.
#pragma once

#include <cmath>
#include <optional>

#include "core/case/choices.hpp"
#include "core/tensor/tensor.hpp"

namespace shapefuzz {

// Both ends are included.
struct RealRange {
  double low = -INFINITY;
  double high = INFINITY;
};

// What a kernel promises to handle.
struct ValueLimits {
  IntegerRange integers;
  RealRange reals;  // Its ends are numbers of the tensor's type.
  bool finite = false;
  // For a range that includes an infinity.
  bool excludes_nan = false;

  bool admits(const Tensor& tensor) const;
  // Brings each value to the nearest that is admitted.
  void clamp(Tensor& tensor) const;
};

// What an operator defines for one of its inputs.
struct Domain {
  // For indices and lengths, which are spread over this range.
  std::optional<IntegerRange> positions;
  // For positions that mostly should not repeat. A negative one counts from the end.
  bool distinct = false;
  // For a mask that must select this many elements.
  std::optional<int64_t> true_count;
  // For arguments with few defined answers elsewhere, such as a variance or a divisor.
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
  // For positions whose last axis runs over these dims. `positions` is then that of the largest.
  Shape tuple_dims;
  // How many terms one result adds up, or 0 if the operator does not say.
  int64_t terms = 0;
  // Whether each term is a product of elements of two inputs.
  bool is_paired = false;
  // For the input of a softmax, of which models mask long runs.
  bool is_scores = false;
  // The axis that sums and masks run along. A negative one counts from the end.
  int line_axis = -1;
};

enum class Distribution : std::uint8_t {
  // The first three are exact in sums of any order.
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
  // In these two, few terms of a sum count, so its bound is tight however long it is.
  sparse,
  masked,
};

// What makes some distributions worth more to a case than they usually are.
struct DistributionBias {
  // On dense data, the bound would hide a wrong answer.
  bool is_bound_wide = false;
  // It has lines that a model might mask, and they are long enough to span a kernel's tiles.
  bool has_long_scores = false;
  // It adds up its inputs or their products, and so has no use for masks.
  bool is_sum = false;
};

Distribution draw_distribution(Choices& choose, DistributionBias leaning = {});

// The terms of a tensor's longest sum. Where the operator does not say, that is its longest dim.
int64_t terms_of(const Tensor& tensor, const Domain& domain);

// Returns false if the limits admit no value.
bool draw_values(Choices& choose, Tensor& tensor, Distribution distribution,
                 const ValueLimits& limits, const Domain& domain);

// Moves one position out of the domain, if the limits allow it.
void draw_stray_position(Choices& choose, Tensor& tensor, const ValueLimits& limits,
                         const Domain& domain);

// Multiples of 1/8 from -8 to 8, on which a kernel has no excuse for a wrong answer.
bool is_simple_value(double value);

}  // namespace shapefuzz

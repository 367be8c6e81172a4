// Fills tensors. Bulk values come from a drawn distribution and seed, since drawing each one would
// leave most of them constant; a few drawn elements go on top.
#pragma once

#include "core/case/value_constraint.hpp"

namespace shapefuzz {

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

// Moves one index out of its range, if the limits allow it.
void draw_stray_index(Choices& choose, Tensor& tensor, const ValueLimits& limits,
                      const Structure& structure);

// Multiples of 1/8 from -8 to 8, on which a kernel has no excuse for a wrong answer.
bool is_simple_value(double value);

}  // namespace shapefuzz

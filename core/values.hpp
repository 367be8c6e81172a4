// Fills tensors. Bulk values come from a drawn regime and seed, since drawing each one would leave
// most of them constant; a few drawn elements go on top.
#pragma once

#include <cmath>
#include <optional>

#include "core/choices.hpp"
#include "core/tensor.hpp"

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
};

enum class Regime : std::uint8_t {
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
};

Regime draw_regime(Choices& choose);

// Returns false if the limits admit no value.
bool draw_values(Choices& choose, Tensor& tensor, Regime regime, const ValueLimits& limits,
                 const Domain& domain);

// Moves one position out of the domain, if the limits allow it.
void draw_stray_position(Choices& choose, Tensor& tensor, const ValueLimits& limits,
                         const Domain& domain);

// Multiples of 1/8 from -8 to 8, on which a kernel has no excuse for a wrong answer.
bool is_tame(double value);

}  // namespace shapefuzz

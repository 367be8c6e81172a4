#include "oracles/numbers/arithmetic.hpp"

#include <algorithm>

namespace shapefuzz {

void allow_computing_in(DType dtype) {
  const FloatFormat format = format_of(dtype);
  if (format.unit_roundoff <= arithmetic.roundoff && format.largest >= arithmetic.largest) return;
  arithmetic.roundoff = std::max(arithmetic.roundoff, format.unit_roundoff);
  arithmetic.underflow = std::max(arithmetic.underflow, format.smallest_normal);
  arithmetic.flush_below = std::max(arithmetic.flush_below, format.smallest_normal);
  arithmetic.largest = std::min(arithmetic.largest, format.largest);
  arithmetic.exact_limit = std::min(arithmetic.exact_limit, 1 / format.unit_roundoff);
}

void allow_rounding_to(DType dtype) {
  if (!is_narrow_float(dtype)) return allow_computing_in(dtype);
  allow_computing_in(DType::f32);
  const FloatFormat format = format_of(dtype);
  arithmetic.storage_largest = arithmetic.storage_roundoff == 0
                                   ? format.largest
                                   : std::min(arithmetic.storage_largest, format.largest);
  arithmetic.storage_roundoff = std::max(arithmetic.storage_roundoff, format.unit_roundoff);
  arithmetic.storage_underflow = std::max(arithmetic.storage_underflow, format.smallest);
}

ScalingAtAnyStage::ScalingAtAnyStage(double factor) : before_(arithmetic) {
  if (factor == 0 || !std::isfinite(factor)) return;
  const double spread = std::max(std::fabs(factor), 1 / std::fabs(factor));
  arithmetic.largest /= spread;
  arithmetic.storage_largest /= spread;
  arithmetic.underflow *= spread;
  arithmetic.storage_underflow *= spread;
  arithmetic.flush_below *= spread;
}

Real sum_with_bias(const Real& sum, const Real& bias) {
  const Real total = sum + bias;
  const double rounding = stored(sum).bound() - sum.bound();
  return rounding == 0 ? total : Real::within(total.value(), total.bound() + rounding);
}

}  // namespace shapefuzz

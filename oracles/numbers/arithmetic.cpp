// Widens an Arithmetic to allow for another float type, for rounding at every step, or for a scale
// applied at any stage.

#include "oracles/numbers/arithmetic.hpp"

#include <algorithm>
#include <cmath>

namespace shapefuzz {

Arithmetic also_computing_in(Arithmetic allowed, DType dtype) {
  const FloatFormat format = format_of(dtype);
  if (format.unit_roundoff <= allowed.roundoff && format.largest >= allowed.largest) return allowed;
  allowed.roundoff = std::max(allowed.roundoff, format.unit_roundoff);
  allowed.underflow = std::max(allowed.underflow, format.smallest_normal);
  allowed.flush_below = std::max(allowed.flush_below, format.smallest_normal);
  allowed.largest = std::min(allowed.largest, format.largest);
  allowed.exact_limit = std::min(allowed.exact_limit, 1 / format.unit_roundoff);
  return allowed;
}

Arithmetic also_rounding_to(Arithmetic allowed, DType dtype) {
  if (!is_narrow_float(dtype)) return also_computing_in(allowed, dtype);
  allowed = also_computing_in(allowed, DType::f32);
  const FloatFormat format = format_of(dtype);
  allowed.storage_largest = allowed.storage_roundoff == 0
                                ? format.largest
                                : std::min(allowed.storage_largest, format.largest);
  allowed.storage_roundoff = std::max(allowed.storage_roundoff, format.unit_roundoff);
  allowed.storage_underflow = std::max(allowed.storage_underflow, format.smallest);
  return allowed;
}

Arithmetic rounding_at_every_step(Arithmetic allowed) {
  if (allowed.storage_roundoff == 0) return allowed;
  allowed.step_roundoff = allowed.storage_roundoff;
  allowed.largest = std::min(allowed.largest, allowed.storage_largest);
  allowed.exact_limit = 1 / allowed.storage_roundoff;
  return allowed;
}

Arithmetic scaling_at_any_stage(Arithmetic allowed, double factor) {
  if (factor == 0 || !std::isfinite(factor)) return allowed;
  const double spread = std::max(std::fabs(factor), 1 / std::fabs(factor));
  allowed.largest /= spread;
  allowed.storage_largest /= spread;
  allowed.underflow *= spread;
  allowed.storage_underflow *= spread;
  allowed.flush_below *= spread;
  return allowed;
}

}  // namespace shapefuzz

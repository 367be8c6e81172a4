#include "core/case/value_constraint.hpp"

namespace shapefuzz {

bool ValueLimits::admits(const Tensor& tensor) const {
  if (structure) return structure->admits(tensor);
  if (!is_float(tensor.dtype)) {
    return with_integer_storage(tensor.dtype, [&]<class T>() {
      return std::ranges::all_of(tensor.as<T>(), [&](T value) { return integers.contains(value); });
    });
  }
  return with_float_storage(tensor.dtype, [&]<class T>() {
    return std::ranges::none_of(tensor.as<T>(), [&](double value) {
      return value < reals.low || value > reals.high || (finite && !std::isfinite(value)) ||
             (excludes_nan && std::isnan(value));
    });
  });
}

void ValueLimits::clamp(Tensor& tensor) const {
  if (structure) return structure->repair(tensor, *structure);
  if (is_float(tensor.dtype) ? reals.low > reals.high : integers.empty()) return;
  for (int64_t position = 0, size = tensor.size(); position < size; ++position) {
    if (!is_float(tensor.dtype)) {
      tensor.set_integer(position,
                         std::clamp(tensor.integer(position), integers.low, integers.high));
    } else if (const double value = tensor.real(position);
               value < reals.low || value > reals.high) {
      tensor.set_real(position, std::clamp(value, reals.low, reals.high));
    }
  }
}

}  // namespace shapefuzz

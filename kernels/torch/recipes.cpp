#include "kernels/torch/recipes.hpp"

#include <numeric>

#include "kernels/common/input_values.hpp"

namespace kernels::pytorch {

int64_t axis_of(const Program& p, int64_t axis) {
  p.decline_if(p.rank() == 0 && is_axis(axis, 1), "PyTorch lets a scalar have an axis");
  return axis;
}

bool has_empty_axis(const Program& p, int64_t first) {
  for (int64_t axis = first; axis < p.rank(); ++axis) {
    if (p.dim(0, axis) == 0) return true;
  }
  return false;
}

DimList first_axes(int64_t count) {
  DimList axes(count);
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

Value cast(Program& p, const Value& value, DType dtype) {
  return p.aten("to.dtype", {value, dtype});
}

Argument number_in(const Program& p, int input) {
  const TensorView& tensor = *p.call.input(input);
  if (is_float(tensor.dtype)) return element_at<double>(tensor, 0);
  const auto integer = element_at<int64_t>(tensor, 0);
  return tensor.dtype == DType::boolean ? Argument(integer != 0) : integer;
}

}  // namespace kernels::pytorch

// Reads the elements of an input, of any type and strides, for adapters whose library puts limits
// on values.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include <shapefuzz/call.hpp>

namespace kernels {

// Returns the element at `offset`, which counts elements and not bytes, converted to T.
template <class T>
T element_at(const shapefuzz::TensorView& tensor, std::int64_t offset) {
  const auto load = [&]<class Stored>(Stored /*type*/) {
    return static_cast<const Stored*>(tensor.data)[offset];
  };
  if (tensor.dtype == shapefuzz::DType::f16) return static_cast<float>(load(_Float16{}));
  if (tensor.dtype == shapefuzz::DType::bf16)
    return std::bit_cast<float>(std::uint32_t{load(std::uint16_t{})} << 16);
  return with_stored_type(tensor.dtype, [&](auto zero) -> T { return load(zero); });
}

// Returns whether `test` holds for the offset of any element. If `fixed_axis` is given, only
// elements at index 0 of that axis are visited. The last two parameters are for the recursion.
template <class Test>
bool holds_at_any_offset(const shapefuzz::TensorView& tensor, const Test& test,
                         std::int64_t fixed_axis = -1, std::int64_t axis = 0,
                         std::int64_t offset = 0) {
  if (tensor.elements == 0) return false;
  if (axis == tensor.shape.size()) return test(offset);
  const std::int64_t steps = axis == fixed_axis ? 1 : tensor.shape[axis];
  for (std::int64_t step = 0; step < steps; ++step) {
    if (holds_at_any_offset(tensor, test, fixed_axis, axis + 1,
                            offset + step * tensor.strides[axis]))
      return true;
  }
  return false;
}

// Returns whether `is_sought` holds for any element, which it receives as a double.
template <class Test>
bool holds_any(const shapefuzz::TensorView& tensor, const Test& is_sought) {
  return holds_at_any_offset(
      tensor, [&](std::int64_t offset) { return is_sought(element_at<double>(tensor, offset)); });
}

// Whether any line along the axis has two equal elements. T must hold the tensor's type exactly.
template <class T>
bool has_ties_along(const shapefuzz::TensorView& tensor, std::int64_t axis) {
  std::vector<T> line;
  const auto has_ties = [&](std::int64_t first) {
    line.clear();
    for (std::int64_t step = 0; step < tensor.shape[axis]; ++step) {
      const T value = element_at<T>(tensor, first + step * tensor.strides[axis]);
      // Skip NaN, which equals nothing and would break the sort.
      if (!std::isnan(value)) line.push_back(value);
    }
    std::ranges::sort(line);
    return std::ranges::adjacent_find(line) != line.end();
  };
  return holds_at_any_offset(tensor, has_ties, axis);
}

}  // namespace kernels

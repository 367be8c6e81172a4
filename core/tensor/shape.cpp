#include "core/tensor/shape.hpp"

#include "support/base/error.hpp"

namespace shapefuzz {

void Shape::fail_for_rank() { fail("a tensor's rank is above the limit of {}", max_rank); }

bool is_within_limits(const Shape& shape) {
  int64_t occupied = 1;
  for (const int64_t dim : shape) {
    if (dim < 0 || dim > max_elements) return false;
    occupied *= std::max<int64_t>(dim, 1);
    if (occupied > max_elements) return false;
  }
  return true;
}

Strides dense_strides(const Shape& shape) {
  Strides strides = shape;
  int64_t stride = 1;
  for (int axis = shape.rank() - 1; axis >= 0; --axis) {
    strides[axis] = stride;
    stride *= std::max<int64_t>(shape[axis], 1);
  }
  return strides;
}

Index index_at(int64_t position, const Shape& shape) {
  Index at = shape;
  for (int axis = shape.rank() - 1; axis >= 0; --axis) {
    at[axis] = position % shape[axis];
    position /= shape[axis];
  }
  return at;
}

std::optional<Shape> broadcast(const Shape& a, const Shape& b) {
  if (a.rank() < b.rank()) return broadcast(b, a);
  Shape result = a;
  for (int axis = 0; axis < b.rank(); ++axis) {
    int64_t& dim = result[a.rank() - b.rank() + axis];
    if (dim == 1) dim = b[axis];
    if (b[axis] != dim && b[axis] != 1) return std::nullopt;
  }
  return result;
}

Strides broadcast_strides(const Shape& shape, int rank) {
  Strides strides = dense_strides(shape);
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (shape[axis] == 1) strides[axis] = 0;
  }
  return Shape::filled(rank - shape.rank(), 0) + strides;
}

std::optional<int> normalize_axis(int64_t axis, int rank) {
  if (axis < -rank || axis >= rank) return std::nullopt;
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

std::string to_text(std::span<const int64_t> values) {
  std::string text;
  for (const int64_t value : values) text += (text.empty() ? "" : ", ") + std::to_string(value);
  return "[" + text + "]";
}

}  // namespace shapefuzz

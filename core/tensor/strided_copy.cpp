#include "core/tensor/strided_copy.hpp"

namespace shapefuzz {
namespace {

template <int Size>
void copy_axes(std::byte* to, const Strides& to_strides, const std::byte* from,
               const Strides& from_strides, const Shape& shape, int axis) {
  const int64_t length = shape[axis];
  const int64_t to_step = to_strides[axis] * Size;
  const int64_t from_step = from_strides[axis] * Size;
  if (axis + 1 < shape.rank()) {
    for (int64_t i = 0; i < length; ++i)
      copy_axes<Size>(to + i * to_step, to_strides, from + i * from_step, from_strides, shape,
                      axis + 1);
  } else {
    for (int64_t i = 0; i < length; ++i) std::memcpy(to + i * to_step, from + i * from_step, Size);
  }
}

void copy(std::byte* to, const Strides& to_strides, const std::byte* from,
          const Strides& from_strides, const TensorType& type) {
  if (type.shape.elements() == 0) return;
  const int size = size_of(type.dtype);
  Shape shape = type.shape;
  while (shape.rank() > 0 && shape.back() == 1) shape = shape.slice(0, shape.rank() - 1);
  if (shape.rank() == 0) return Tensor::copy_bytes(to, from, size);
  const auto copy_all = size == 1   ? copy_axes<1>
                        : size == 2 ? copy_axes<2>
                        : size == 4 ? copy_axes<4>
                                    : copy_axes<8>;
  copy_all(to, to_strides, from, from_strides, shape, 0);
}

}  // namespace

void copy_to_dense(std::byte* dense, const std::byte* strided, const TensorType& type,
                   const Strides& strides) {
  copy(dense, dense_strides(type.shape), strided, strides, type);
}

void copy_from_dense(std::byte* strided, const std::byte* dense, const TensorType& type,
                     const Strides& strides) {
  copy(strided, strides, dense, dense_strides(type.shape), type);
}

}  // namespace shapefuzz

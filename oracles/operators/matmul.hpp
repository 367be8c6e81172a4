// Computes NumPy's matmul of two tensors, for the operators that contain a matrix product.
#pragma once

#include "oracles/fast/matrix_product.hpp"
#include "oracles/reference.hpp"

namespace shapefuzz {

// Returns the shape of the product, or nothing if the batch dims do not broadcast.
std::optional<Shape> matmul_shape(const Shape& a, const Shape& b);

template <class T>
Values<T> matmul(const Values<T>& a, const Values<T>& b) {
  Values<T> y(*matmul_shape(a.shape(), b.shape()));
  for_each_matrix_pair(a, b, [&](const Matrix<T>& left, const Matrix<T>& right, int64_t first) {
    multiply(left, right, &y.numbers()[first]);
  });
  return y;
}

}  // namespace shapefuzz

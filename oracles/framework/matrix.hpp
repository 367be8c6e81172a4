// Views part of a tensor as a matrix, and multiplies two matrices by the textbook loops.
#pragma once

#include "oracles/framework/values.hpp"

namespace shapefuzz {

// A matrix whose elements lie in `values`, from position `first` on.
template <class T>
struct Matrix {
  const Values<T>& values;
  int64_t first;
  int64_t rows;
  int64_t columns;
  int64_t row_stride = columns;
  int64_t column_stride = 1;

  int64_t position(int64_t row, int64_t column) const {
    return first + row * row_stride + column * column_stride;
  }
  T operator()(int64_t row, int64_t column) const { return values[position(row, column)]; }
  Matrix transposed() const { return {values, first, columns, rows, column_stride, row_stride}; }
};

// Writes the product to `y`, in row-major order.
template <class T>
void plain_product(const Matrix<T>& a, const Matrix<T>& b, T* y) {
  for (int64_t row = 0; row < a.rows; ++row) {
    for (int64_t column = 0; column < b.columns; ++column) {
      T sum;
      for (int64_t k = 0; k < a.columns; ++k) sum += product_term(a(row, k), b(k, column));
      y[row * b.columns + column] = sum;
    }
  }
}

// The sizes of NumPy's matmul of two tensors. A vector on the left counts as one row, and on the
// right as one column. The axes before the last two are the batch.
struct ProductSizes {
  Shape a_batch, b_batch;
  int64_t rows, a_depth, b_depth, columns;
};

inline ProductSizes sizes_of_product(const Shape& left, const Shape& right) {
  const Shape a = left.rank() == 1 ? Shape{1} + left : left;
  const Shape b = right.rank() == 1 ? right + Shape{1} : right;
  return {a.slice(0, a.rank() - 2), b.slice(0, b.rank() - 2),
          a[a.rank() - 2],          a.back(),
          b[b.rank() - 2],          b.back()};
}

// Calls `visit(a's matrix, b's matrix, position of their product)` for each index of the batch.
template <class T, class Visit>
void for_each_matrix_pair(const Values<T>& a, const Values<T>& b, const Visit& visit) {
  const ProductSizes n = sizes_of_product(a.shape(), b.shape());
  if (n.rows == 0 || n.columns == 0) return;
  const Shape batch = *broadcast(n.a_batch, n.b_batch);
  const Strides a_strides = broadcast_strides(n.a_batch, batch.rank());
  const Strides b_strides = broadcast_strides(n.b_batch, batch.rank());
  int64_t position = 0;
  for_each_index(batch, [&](const Index& at) {
    visit(Matrix<T>{a, offset_of(at, a_strides) * n.rows * n.a_depth, n.rows, n.a_depth},
          Matrix<T>{b, offset_of(at, b_strides) * n.b_depth * n.columns, n.b_depth, n.columns},
          position);
    position += n.rows * n.columns;
  });
}

}  // namespace shapefuzz

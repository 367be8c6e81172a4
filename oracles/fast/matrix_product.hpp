// Sums of products, as `sum += product_term(a, b)` gives them. For Real, several columns are summed
// at a time.
#pragma once

#include <shapefuzz/real.hpp>

#include "core/tensor/tensor.hpp"
#include "oracles/numbers/whole.hpp"

namespace shapefuzz {

inline bool is_exactly_zero(const Real& x) { return x.value() == 0 && x.bound() == 0; }

// `a * b` as a term of a sum. Zero times a finite number is no term at all, since adding it rounds
// nothing.
[[gnu::always_inline]] inline Real product_term(const Real& a, const Real& b) {
  const Real product = a * b;
  const bool is_nothing =
      product.value() == 0 && (is_exactly_zero(a) || is_exactly_zero(b)) && !product.is_undecided();
  return is_nothing ? Real() : product;
}
inline Whole product_term(const Whole& a, const Whole& b) { return a * b; }

template <class T>
struct Matrix {
  const T* first;
  int64_t rows;
  int64_t columns;
  int64_t row_stride = columns;
  int64_t column_stride = 1;

  const T& operator()(int64_t row, int64_t column) const {
    return first[row * row_stride + column * column_stride];
  }
};

// A matrix within an input, read where it lies. A layer's weights would take eight times the memory
// as Reals. Its type must be no wider than the arithmetic.
struct InputMatrix {
  const Tensor& tensor;
  int64_t first;
  int64_t rows;
  int64_t columns;
  int64_t row_stride = columns;
  int64_t column_stride = 1;
};

class MatrixProduct {
 public:
  // Each gives the sums in row-major order.
  static Buffer<Real> of(const Matrix<Real>& a, const Matrix<Real>& b);
  static Buffer<Real> of(const Matrix<Real>& a, const InputMatrix& b);
  static Buffer<Whole> of(const Matrix<Whole>& a, const InputMatrix& b);

 private:
  class Panels;
};

// Calls `visit(row, column, sum)` in row-major order.
template <class T, class Right, class Visit>
void multiply(const Matrix<T>& a, const Right& b, const Visit& visit) {
  const Buffer<T> sums = MatrixProduct::of(a, b);
  for (int64_t row = 0; row < a.rows; ++row) {
    for (int64_t column = 0; column < b.columns; ++column)
      visit(row, column, sums[row * b.columns + column]);
  }
}

}  // namespace shapefuzz

// Sums of products, as `sum += a * b` gives them. For Real, four columns are summed at a time.
#pragma once

#include <array>
#include <type_traits>

#include <shapefuzz/real.hpp>

#include "core/buffer.hpp"

namespace shapefuzz {

template <class T>
struct Matrix {
  const T* first;
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t row_stride = columns;
  std::int64_t column_stride = 1;

  const T& operator()(std::int64_t row, std::int64_t column) const {
    return first[row * row_stride + column * column_stride];
  }
};

template <class T>
T sum_of_products(const Matrix<T>& a, const Matrix<T>& b, std::int64_t row, std::int64_t column) {
  T sum;
  for (std::int64_t k = 0; k < a.columns; ++k) sum += a(row, k) * b(k, column);
  return sum;
}

class MatrixProduct {
 public:
  // Borrows both.
  MatrixProduct(const Matrix<Real>& a, const Matrix<Real>& b);

  // Valid until the next call.
  const Real* row(std::int64_t index);

 private:
  static constexpr int width = 4;
  using Group = std::array<double, width>;

  // What a product needs to know of a factor.
  template <class Number>
  struct Factor {
    Number value;
    Number bound;
    // Infinite if it is not an exact integer.
    Number whole_magnitude;
  };

  static Factor<double> factor_of(const Real& x);
  void sum_columns(std::int64_t first, Real* sums) const;

  Matrix<Real> a_;
  Matrix<Real> b_;
  Buffer<Factor<double>> row_of_a_;
  // For each group of columns, all its rows.
  Buffer<Factor<Group>> columns_of_b_;
  Buffer<Real> sums_;
};

// Calls `visit(row, column, sum)` in row-major order.
template <class T, class Visit>
void multiply(const Matrix<T>& a, const Matrix<T>& b, const Visit& visit) {
  if constexpr (std::is_same_v<T, Real>) {
    // With one row or column, laying the factors out costs more than it saves.
    if (a.rows > 1 && b.columns > 1) {
      MatrixProduct product(a, b);
      for (std::int64_t row = 0; row < a.rows; ++row) {
        const Real* sums = product.row(row);
        for (std::int64_t column = 0; column < b.columns; ++column)
          visit(row, column, sums[column]);
      }
      return;
    }
  }
  for (std::int64_t row = 0; row < a.rows; ++row) {
    for (std::int64_t column = 0; column < b.columns; ++column)
      visit(row, column, sum_of_products(a, b, row, column));
  }
}

}  // namespace shapefuzz

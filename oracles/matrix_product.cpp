#include "oracles/matrix_product.hpp"

#include <algorithm>
#include <cmath>

#include "core/vectorized.hpp"

namespace shapefuzz {

MatrixProduct::Factor<double> MatrixProduct::factor_of(const Real& x) {
  return {x.value_, x.bound_when_scaled(), x.is_whole_ ? x.magnitude_ : Real::unbounded};
}

MatrixProduct::MatrixProduct(const Matrix<Real>& a, const Matrix<Real>& b)
    : a_(a), b_(b), row_of_a_(a.columns) {
  const std::int64_t groups = (b.columns + width - 1) / width;
  sums_.resize(groups * width);
  columns_of_b_.resize(groups * b.rows);
  for (std::int64_t column = 0; column < groups * width; ++column) {
    for (std::int64_t k = 0; k < b.rows; ++k) {
      const Factor<double> factor = column < b.columns ? factor_of(b(k, column)) : Factor<double>();
      Factor<Group>& group = columns_of_b_[column / width * b.rows + k];
      group.value[column % width] = factor.value;
      group.bound[column % width] = factor.bound;
      group.whole_magnitude[column % width] = factor.whole_magnitude;
    }
  }
}

// Real's operator* for finite products, and its operator+, lane by lane.
[[gnu::always_inline]] inline void MatrixProduct::sum_columns(std::int64_t first,
                                                              Real* sums) const {
  using Lanes = double __attribute__((vector_size(sizeof(Group))));
  const double roundoff = arithmetic.roundoff + arithmetic.step_roundoff;
  const Factor<Group>* column = columns_of_b_.data() + first / width * b_.rows;
  Lanes value = {};
  Lanes magnitude = {};
  Lanes carried = {};
  Lanes inexact = {};
  for (const Factor<double>& a : row_of_a_) {
    const auto b = __builtin_bit_cast(Factor<Lanes>, *column++);
    const Lanes product = a.value * b.value;
    const Lanes size = __builtin_elementwise_abs(product);
    const Lanes whole_magnitude = a.whole_magnitude * b.whole_magnitude;
    const auto is_exact = whole_magnitude <= arithmetic.exact_limit;
    const Lanes inherited =
        std::fabs(a.value) * b.bound + (__builtin_elementwise_abs(b.value) + b.bound) * a.bound;
    value += product;
    magnitude += is_exact ? whole_magnitude : size;
    carried +=
        is_exact ? Lanes{} : inherited + roundoff * (size + inherited) + arithmetic.underflow;
    inexact += is_exact ? Lanes{} : Lanes{} + 1;
  }
  for (int lane = 0; lane < width; ++lane) {
    Real& sum = sums[lane];
    sum.value_ = value[lane];
    sum.magnitude_ = magnitude[lane];
    sum.carried_ = std::isnan(carried[lane]) ? Real::unbounded : carried[lane];
    sum.terms_ = static_cast<std::int32_t>(b_.rows);
    sum.is_whole_ = inexact[lane] == 0;
  }
}

const Real* MatrixProduct::row(std::int64_t index) {
  for (std::int64_t k = 0; k < a_.columns; ++k) row_of_a_[k] = factor_of(a_(index, k));
  vectorized([&] {
    for (std::int64_t first = 0; first < b_.columns; first += width)
      sum_columns(first, &sums_[first]);
  });
  for (std::int64_t column = 0; column < b_.columns; ++column) {
    if (!std::isfinite(sums_[column].value_))
      sums_[column] = sum_of_products(a_, b_, index, column);
  }
  return sums_.data();
}

}  // namespace shapefuzz

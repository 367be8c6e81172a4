// Multiplies matrices faster than `plain_product` does, with the same values and bounds, bit for
// bit.
#pragma once

#include "oracles/framework/matrix.hpp"
#include "oracles/framework/tabulate.hpp"

namespace shapefuzz {

// Each writes the product to `y`, in row-major order.
void fast_product(const Matrix<Real>& a, const Matrix<Real>& b, Real* y);
void fast_product(const Matrix<ExactInt>& a, const Matrix<ExactInt>& b, ExactInt* y);

// Multiplies two matrices, by the fast path if this type of number has one.
template <class T>
void multiply(const Matrix<T>& a, const Matrix<T>& b, T* y) {
  if constexpr (requires { fast_product(a, b, y); }) {
    fast_product(a, b, y);
  } else {
    plain_product(a, b, y);
  }
}

// Returns MatMul's expected output. It holds only one matrix product of the batch as numbers at a
// time. The formula holds them all, and takes up to three times the memory.
Expected fast_matmul(const Tensor& a, const Tensor& b, const TensorType& type);

}  // namespace shapefuzz

// Records a matrix product on the tape as one step, whose gradients are two more products.
// Recording each multiply-add would take some 150 bytes.
#pragma once

#include "oracles/framework/matrix.hpp"

namespace shapefuzz {

bool is_traced(const Matrix<Real>& matrix);

// Writes the product to `y`, in row-major order.
void traced_product(const Matrix<Real>& a, const Matrix<Real>& b, Real* y);

}  // namespace shapefuzz

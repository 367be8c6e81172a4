// Computes a tensor-core product for a whole warp. Each element is summed in double and rounded
// once, which is among the results that the PTX ISA allows.
#pragma once

#include <span>

#include "cudasim/matrix.hpp"
#include "cudasim/runtime/math/warp_exchange.hpp"

namespace shapefuzz::cudasim {

// Each request's value must be the address of its lane's MatrixRegisters, which get the result.
void multiply_matrices_of(std::span<LaneRequest, warp_size> requests);

// Adds the product of one row of A and all of B to that row's sums. B's rows are `row_step` apart.
void add_row_product(const MatrixProduct& product, const double* left, const double* right,
                     std::size_t row_step, double* sums);

}  // namespace shapefuzz::cudasim

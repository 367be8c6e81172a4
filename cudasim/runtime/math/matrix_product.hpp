// Computes a tensor-core product for a whole warp. Each element is summed in double and rounded
// once, which is among the results that the PTX ISA allows.
#pragma once

#include <span>

#include "cudasim/runtime/math/warp_exchange.hpp"

namespace shapefuzz::cudasim {

// Each request's value must be the address of its lane's MatrixRegisters, which get the result.
void multiply_matrices_of(std::span<LaneRequest, warp_size> requests);

}  // namespace shapefuzz::cudasim

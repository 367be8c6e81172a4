#pragma once

#include <span>

#include "cudasim/runtime/math/warp_exchange.hpp"

namespace shapefuzz::cudasim {

// Every lane's value is the address of its MatrixRegisters.
void multiply_matrices_of(std::span<LaneRequest, warp_size> requests);

}  // namespace shapefuzz::cudasim

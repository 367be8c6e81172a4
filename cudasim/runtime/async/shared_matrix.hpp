// Reads a factor of a wgmma from shared memory, through its matrix descriptor.
#pragma once

#include "cudasim/matrix.hpp"
#include "cudasim/runtime/checks/memory_hooks.hpp"
#include "cudasim/runtime/math/warpgroup_product.hpp"

namespace shapefuzz::cudasim {

// `by` names the warpgroup's first thread. Each warp needs its own rows of A, and all of B.
void read_shared_matrix(const Accessor& by, const Fragment& shape,
                        const WarpgroupOperands::Factor& factor, bool is_a, FactorRows& rows);

}  // namespace shapefuzz::cudasim

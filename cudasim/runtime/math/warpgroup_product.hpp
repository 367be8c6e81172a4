// Computes a wgmma, from the bytes of its factors.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "cudasim/matrix.hpp"
#include "cudasim/runtime/exec/limits.hpp"

namespace shapefuzz::cudasim {

// The rows of A, or the columns of B. Whatever their type, each has 32 bytes.
using FactorRows = std::array<std::array<std::byte, 32>, 256>;
using WarpgroupThreads = std::span<WarpgroupOperands* const, warpgroup_size>;

// Collects A from the threads' registers.
void gather_rows(WarpgroupThreads threads, FactorRows& a);
// Leaves the result in the threads' sums.
void multiply_rows(const FactorRows& a, const FactorRows& b, WarpgroupThreads threads);

}  // namespace shapefuzz::cudasim

// Computes each lane's result of a shuffle, vote, match or reduction, once all lanes have arrived.
#pragma once

#include <cstdint>
#include <span>

#include "cudasim/abi.hpp"
#include "cudasim/runtime/exec/launch.hpp"
#include "cudasim/runtime/exec/limits.hpp"

namespace shapefuzz::cudasim {

struct LaneRequest {
  WarpOperation operation = WarpOperation::sync;
  std::uint32_t mask = 0;
  Tainted value = {};
  std::uint32_t selector = 0;  // A shuffle's lane, distance or xor mask.
  std::uint32_t bounds = 0;    // A shuffle's clamp and segment mask, packed as in PTX.
  Site site = 0;
  Tainted result = {};
};

// Fills in the result of each of `lanes`, which all asked for the same operation.
void exchange(std::span<LaneRequest, warp_size> requests, std::uint32_t lanes);

}  // namespace shapefuzz::cudasim

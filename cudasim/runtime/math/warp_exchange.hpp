// Computes each lane's result of a shuffle, vote, match or reduction, once all lanes have arrived.
#pragma once

#include <cstdint>
#include <span>

#include "cudasim/abi.hpp"
#include "cudasim/runtime/exec/launch.hpp"
#include "cudasim/runtime/exec/limits.hpp"

namespace shapefuzz::cudasim {

// One lane's arguments to a warp operation such as __shfl_sync, and its result. A Tainted is a
// value that also records whether it was computed from garbage, such as unset memory.
struct LaneRequest {
  WarpOperation operation = WarpOperation::sync;
  std::uint32_t mask = 0;  // The lanes that the call names as taking part.
  Tainted value = {};
  std::uint32_t selector = 0;  // A shuffle's lane, distance or xor mask.
  std::uint32_t bounds = 0;    // A shuffle's clamp and segment mask, packed as in PTX.
  Site site = 0;               // Where the call is in device code.
  Tainted result = {};
};

// Fills in the result of each lane whose bit is set in `lanes`. They must all have asked for the
// same operation.
void exchange(std::span<LaneRequest, warp_size> requests, std::uint32_t lanes);

}  // namespace shapefuzz::cudasim

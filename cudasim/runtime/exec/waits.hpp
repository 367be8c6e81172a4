// Describes the waits of threads that are suspended for something other than a block's barrier or a
// warp operation.
#pragma once

#include <array>
#include <cstdint>

#include "cudasim/runtime/exec/launch.hpp"
#include "cudasim/runtime/exec/limits.hpp"

namespace shapefuzz::cudasim {

// Some threads of a block, as a mask of lanes for each warp.
using Threads = std::array<std::uint32_t, max_block_warps>;

struct Wait {
  enum class For : std::uint8_t { mbarrier, cluster, grid, warpgroup, registers };

  For what;
  Site site;
  std::uint32_t mbarrier = 0;  // Its number in the block.
};

}  // namespace shapefuzz::cudasim

// Implements setmaxnreg, by which a block's warps pass registers to each other. All that it can
// change here is that a warp waits for ever for more than the block has.
#pragma once

#include <array>

#include "cudasim/runtime/exec/waits.hpp"

namespace shapefuzz::cudasim {

class RegisterPool {
 public:
  // Each warp is taken to start with as many as any kernel of that block size could have.
  void begin_block();
  // Gives each thread of the running warp `count` registers.
  void set(int count, Site site);

 private:
  // These count the registers of one lane.
  std::array<int, max_block_warps> held_ = {};
  int spare_ = 0;
  Threads waiters_ = {};
};

}  // namespace shapefuzz::cudasim

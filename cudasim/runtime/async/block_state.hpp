// Gathers what a block keeps for its asynchronous operations.
#pragma once

#include "cudasim/runtime/async/copy_groups.hpp"
#include "cudasim/runtime/async/mbarriers.hpp"
#include "cudasim/runtime/async/register_pool.hpp"
#include "cudasim/runtime/async/warpgroups.hpp"

namespace shapefuzz::cudasim {

struct AsyncState {
  CopyGroups copies{AsyncOperation::Kind::copy};
  CopyGroups bulk_reads{AsyncOperation::Kind::bulk_read};
  CopyGroups bulk_writes{AsyncOperation::Kind::bulk_write};
  Mbarriers mbarriers;
  Warpgroups warpgroups;
  RegisterPool registers;

  void begin_block() {
    for (CopyGroups* groups : {&copies, &bulk_reads, &bulk_writes}) groups->begin_block();
    mbarriers.begin_block();
    warpgroups.begin_block();
    registers.begin_block();
  }
};

}  // namespace shapefuzz::cudasim

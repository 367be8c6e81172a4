// Holds what the bulk copies of plain memory and of tensors have in common: how they are waited
// for, their multicast, and their reductions.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cudasim/instruction.hpp"
#include "cudasim/runtime/checks/memory_hooks.hpp"
#include "cudasim/runtime/exec/cluster.hpp"

namespace shapefuzz::cudasim {

struct BulkCopy {
  Accessor thread;
  // The mbarrier to signal. If it is zero, the copy goes to global memory and belongs to a group.
  std::uintptr_t mbarrier;
  // The ranks of the blocks to copy to. If it is zero, the destination's address says which.
  std::uint32_t multicast;

  // Calls copy(reader, writer, destination) for each block that gets the data. `copy` returns how
  // many bytes it moved.
  void run(std::uintptr_t destination, auto copy) const {
    if (mbarrier == 0) {
      AsyncState& state = running_block->async();
      copy(part_of(state.bulk_reads.open_operation()), part_of(state.bulk_writes.open_operation()),
           destination);
      return;
    }
    const auto copy_and_signal = [&](std::uintptr_t to, std::uintptr_t signal) {
      Mbarrier& barrier = mbarrier_at(thread, signal);
      const Accessor by = part_of(barrier.begin_copy());
      barrier.end_copy(copy(by, by, to));
    };
    if (multicast == 0) return copy_and_signal(destination, mbarrier);
    Cluster& cluster = running_block->cluster();
    for_each_bit(multicast, [&](int rank) {
      copy_and_signal(cluster.address_in_block(destination, rank),
                      cluster.address_in_block(mbarrier, rank));
    });
  }

 private:
  Accessor part_of(std::uint32_t operation) const {
    return {operation, thread.thread, thread.site, thread.flags};
  }
};

// Stores at most 16 bytes or, if `reduction` has any lanes, combines each element with the one that
// is there.
void store_or_reduce(const Accessor& by, std::uintptr_t address, std::size_t size, ReadBytes value,
                     Instruction reduction);

}  // namespace shapefuzz::cudasim

// Implements mbarriers, on which cuda::barrier, cuda::pipeline and bulk copies are built. PTX
// leaves the 8 bytes of an mbarrier opaque, so here they hold only its number, and its state is
// kept apart.
#pragma once

#include <cstdint>

#include "cudasim/runtime/checks/memory_hooks.hpp"
#include "cudasim/runtime/checks/report.hpp"
#include "cudasim/runtime/checks/view.hpp"
#include "cudasim/runtime/exec/waits.hpp"

namespace shapefuzz::cudasim {

class Block;

struct Mbarrier {
  Block* owner = nullptr;
  std::uint32_t number = 0;
  std::uintptr_t address = 0;
  std::uint32_t phase = 0;
  std::int64_t expected = 0;  // Arrivals in each phase.
  std::int64_t pending = 0;   // Arrivals that this phase lacks.
  // Bytes that were expected and have not come. They may come first, and make this negative.
  std::int64_t pending_bytes = 0;
  bool tracks_copies = false;  // In this phase.
  // The threads that will find the last phase's copies still under way, the first time that they
  // test.
  Threads too_early = {};
  Release arrivals;
  View completed;
  Threads waiters = {};

  // Returns the operation for a copy that will signal this mbarrier.
  std::uint32_t begin_copy() const;
  void end_copy(std::int64_t bytes);
  void arrive(std::int64_t count);
  void add_pending_bytes(std::int64_t bytes);

 private:
  Agent agent() const;
  void complete_if_due();
};

// Returns the mbarrier at an address in any block of the cluster, and reports a fault if there is
// none. The reference lasts until the running thread waits, or initializes another.
Mbarrier& mbarrier_at(const Accessor& by, std::uintptr_t address);

// Holds those of one block.
class Mbarriers {
 public:
  void begin_block() { all_.clear(); }
  // Returns the number of the mbarrier, which is the old one's if there was one at that address.
  std::uint32_t initialize(std::uintptr_t address, std::int64_t count);
  Mbarrier* find(std::uint32_t number, std::uintptr_t address);
  // Says what a thread that waits on it is waiting for.
  Text describe(std::uint32_t number) const;

 private:
  Vector<Mbarrier> all_;
};

}  // namespace shapefuzz::cudasim

// Holds the shared variables of one running block. abi.hpp describes their addresses.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "cudasim/abi.hpp"
#include "cudasim/runtime/checks/race_shadow.hpp"
#include "cudasim/runtime/exec/launch.hpp"
#include "cudasim/runtime/memory/region.hpp"

namespace shapefuzz::cudasim {

class SharedMemory {
 public:
  static bool spans(std::uintptr_t address) {
    return address >> shared_slot_bits < shared_slot_count;
  }

  // Whether an address of shared memory came from mapa, and so names a block of the cluster too.
  static bool is_remote(std::uintptr_t address) {
    return address >> shared_slot_bits >= first_remote_slot;
  }

  // Lays out the launch's variables, all unset.
  void begin_block(const Launch& launch);

  // Returns the variable that an address is in or has overrun, or null if there is none.
  Region* near(std::uintptr_t address) { return in_slot(address >> shared_slot_bits); }
  Region* in_slot(std::size_t slot) { return slot < slots_.size() ? &slots_[slot] : nullptr; }
  // Returns the address whose low bits a matrix descriptor holds, and reports a fault if it is in
  // no variable.
  std::uintptr_t address_in_window(std::uint64_t low_bits) const;

 private:
  struct alignas(16) Chunk {
    std::array<std::byte, 16> bytes;
  };

  Vector<Region> slots_;
  Vector<Chunk> storage_;
  RaceShadow shadow_;
};

}  // namespace shapefuzz::cudasim

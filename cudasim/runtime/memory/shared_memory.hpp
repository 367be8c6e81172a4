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

  // Lays out the launch's variables, all unset.
  void begin_block(const Launch& launch);

  // Returns the variable that an address is in or has overrun, or null if there is none.
  Region* near(std::uintptr_t address) { return in_slot(address >> shared_slot_bits); }
  Region* in_slot(std::size_t slot) { return slot < slots_.size() ? &slots_[slot] : nullptr; }
  RaceShadow& shadow() { return shadow_; }

 private:
  struct alignas(16) Chunk {
    std::array<std::byte, 16> bytes;
  };

  Vector<Region> slots_;
  Vector<Chunk> storage_;
  RaceShadow shadow_;
};

}  // namespace shapefuzz::cudasim

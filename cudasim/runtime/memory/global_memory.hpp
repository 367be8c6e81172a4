// Maps the device's global addresses to the regions that own them.
//
// Each tensor and each cudaMalloc block gets a slot of 32 GiB, at addresses where the host has
// nothing mapped, so no 32-bit index reaches from one to another. Variables, the device's heap,
// and pinned and managed memory keep their host addresses, which the code calls "in place".
#pragma once

#include <cstddef>
#include <cstdint>

#include "cudasim/runtime/exec/limits.hpp"
#include "cudasim/runtime/memory/region.hpp"

namespace shapefuzz::cudasim {

class GlobalMemory {
 public:
  // Forgets the last call's tensors. Allocations stay: a static pointer may hold one.
  void begin_call();

  // Maps `storage` into a free slot, at a device address that is as aligned as cudaMalloc's, or for
  // a tensor, as its storage.
  Region& add_slot(Region::Type type, const char* name, void* storage, std::size_t bytes);
  Region& add_in_place(Region::Type type, const char* name, void* storage, std::size_t bytes);
  void remove(Region& region);

  // Records that the call wrote a device variable, or what may be a counter in an allocation. The
  // next call may rely on this one running to its end and resetting the value.
  void note_persistent_state() { has_persistent_state_ = true; }
  // Returns whether the call can be stopped midway without affecting later calls. An abandoned call
  // never frees its allocations, so this also requires slots to spare.
  bool can_abandon_call() const { return !has_persistent_state_ && live_slots_ < slot_count / 2; }

  // Returns the region that an address is in or has overrun, or null if there is none.
  Region* near(std::uintptr_t address) {
    return in_slots(address) ? &slots_[(address - first_address) >> slot_bits] : in_place(address);
  }
  Region* near(const void* pointer) { return near(reinterpret_cast<std::uintptr_t>(pointer)); }
  // Returns the region that has all of these bytes, or null.
  Region* holding(const void* pointer, std::size_t bytes) {
    const auto address = reinterpret_cast<std::uintptr_t>(pointer);
    Region* region = near(address);
    return region != nullptr && region->contains(address, bytes) ? region : nullptr;
  }
  // Returns the call's tensor whose storage has these bytes, or null.
  Region* tensor_holding(const void* storage, std::size_t bytes);
  static bool in_slots(std::uintptr_t address) {
    return (address - first_address) >> slot_bits < slot_count;
  }

 private:
  static constexpr std::size_t slot_count = 1024;
  // The slots lie in the unused addresses between ASan's shadow memory and its heap.
  static constexpr std::uintptr_t first_address = 0x2000'0000'0000;
  static constexpr int slot_bits = 35;

  Region* in_place(std::uintptr_t address);

  // LeakSanitizer does not scan a Vector, so these pointers do not hide a leaked block from it.
  Vector<Region> slots_ = Vector<Region>(slot_count);
  std::size_t slots_used_ = 0;
  std::size_t live_slots_ = 0;
  std::size_t next_slot_ = 0;
  bool has_persistent_state_ = false;
  Map<std::uintptr_t, Region> in_place_;
};

[[clang::no_destroy]] inline GlobalMemory global_memory;

// Reports an access that is not inside `region`, which is what `near` gave. `verb` is "read",
// "wrote", or the like.
[[noreturn]] void report_invalid_access(const char* verb, const Region* region,
                                        std::uintptr_t address, std::size_t size);

}  // namespace shapefuzz::cudasim

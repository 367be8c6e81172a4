// Checks every access to shared or global memory: its bounds and alignment, and whether it races.
// Device code calls the hooks in memory_hooks.cpp, which return where the bytes really are. The
// functions here are for the accesses that the runtime makes on a thread's behalf.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cudasim/abi.hpp"
#include "cudasim/runtime/exec/launch.hpp"

namespace shapefuzz::cudasim {

// Says who makes an access in the running block.
struct Accessor {
  // A place in `async_operations`, or zero if the access is the thread's own.
  std::uint32_t operation = 0;
  // The access comes after all that this thread knows of.
  int thread = 0;
  Site site = 0;
  std::uint32_t flags = 0;  // From access_flags.

  Accessor aligned_to(std::uint32_t bytes) const {
    return {operation, thread, site, (flags & ~access_flags::alignment_mask) | (bytes - 1)};
  }
};

// Returns the running thread, as it calls a hook.
Accessor accessor_at(const void* return_address, std::uint32_t flags);

struct ReadBytes {
  const std::byte* bytes;
  Taint taint = 0;
};

ReadBytes read_by(const Accessor& by, std::uintptr_t address, std::size_t size);
// Records a read of the running block's shared memory that is known to be right.
void record_shared_read(const Accessor& by, std::uintptr_t address, std::size_t size);
void write_by(Accessor by, std::uintptr_t address, std::size_t size, ReadBytes value);

}  // namespace shapefuzz::cudasim

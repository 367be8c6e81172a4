// Computes the patterns by which TMA and wgmma spread a tile over the banks of shared memory.
#pragma once

#include <cstdint>

namespace shapefuzz::cudasim {

// Asynchronous operations move and permute this many bytes at a time.
constexpr std::uint32_t chunk_bytes = 16;

// Returns where the chunk for `address` is. Within each span of 32, 64 or 128 bytes, the chunk's
// number is xored with that of its line of 128 bytes. A span of 16 bytes means no swizzle.
constexpr std::uintptr_t swizzled(std::uintptr_t address, std::uint32_t span,
                                  std::uint32_t first_line = 0) {
  return address ^ ((address / 128 - first_line) * chunk_bytes & (span - 1));
}

}  // namespace shapefuzz::cudasim

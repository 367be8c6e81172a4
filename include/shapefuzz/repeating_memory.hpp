// Fills gigabytes of address space with a pattern, at the cost of a few megabytes of memory. The
// engine and its reproducers both use this.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <vector>

namespace shapefuzz {

inline constexpr std::size_t bytes_per_page = 4096;

enum class Writes : std::uint8_t {
  forbidden,
  // A page takes memory of its own when it is first written.
  kept,
  // Pages far apart share their memory, so what is written to one turns up in the others.
  shared,
};

// Maps the pages from `first`, which must start one, so that they hold the pattern repeatedly.
// Returns false if the system refuses.
[[nodiscard]] inline bool map_repeating(void* first, std::size_t bytes, const void* pattern,
                                        std::size_t pattern_bytes, Writes writes) {
  // Linux allows a process 65,530 mappings by default, and the largest tensor needs 2,560 of these.
  constexpr std::size_t min_chunk_bytes = std::size_t{8} << 20;
  const std::size_t period = std::lcm(pattern_bytes, bytes_per_page);
  const std::size_t chunk_bytes = (min_chunk_bytes + period - 1) / period * period;
  std::vector<char> chunk(chunk_bytes);
  std::memcpy(chunk.data(), pattern, pattern_bytes);
  for (std::size_t filled = pattern_bytes; filled < chunk_bytes; filled *= 2)
    std::memcpy(&chunk[filled], chunk.data(), std::min(filled, chunk_bytes - filled));

  const int file = memfd_create("shapefuzz-tensor", MFD_CLOEXEC);
  bool is_mapped = write(file, chunk.data(), chunk_bytes) == static_cast<ssize_t>(chunk_bytes);
  for (std::size_t at = 0; is_mapped && at < bytes; at += chunk_bytes) {
    is_mapped =
        mmap(static_cast<char*>(first) + at, std::min(chunk_bytes, bytes - at),
             writes == Writes::forbidden ? PROT_READ : PROT_READ | PROT_WRITE,
             MAP_FIXED | MAP_NORESERVE | (writes == Writes::kept ? MAP_PRIVATE : MAP_SHARED), file,
             0) != MAP_FAILED;
  }
  close(file);
  return is_mapped;
}

}  // namespace shapefuzz

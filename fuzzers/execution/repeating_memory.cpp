#include "fuzzers/execution/repeating_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <numeric>
#include <vector>

#include "core/case/large.hpp"
#include "support/base/error.hpp"
#include "support/os/descriptor.hpp"

namespace shapefuzz {

void map_repeating(std::span<std::byte> target, std::span<const std::byte> pattern, Writes writes) {
  // Linux allows a process 65,530 mappings by default, and the largest tensor needs 2,560 of these.
  constexpr std::size_t min_chunk_bytes = std::size_t{8} << 20;
  const std::size_t period = std::lcm(pattern.size(), bytes_per_page);
  const std::size_t chunk_bytes = (min_chunk_bytes + period - 1) / period * period;
  std::vector<std::byte> chunk(pattern.begin(), pattern.end());
  chunk.resize(chunk_bytes);
  for (std::size_t filled = pattern.size(); filled < chunk_bytes; filled *= 2)
    std::memcpy(&chunk[filled], chunk.data(), std::min(filled, chunk_bytes - filled));

  const Descriptor file(memfd_create("shapefuzz-tensor", MFD_CLOEXEC));
  bool is_mapped = write(file.number(), chunk.data(), chunk_bytes) == std::ssize(chunk);
  for (std::size_t at = 0; is_mapped && at < target.size(); at += chunk_bytes) {
    is_mapped =
        mmap(&target[at], std::min(chunk_bytes, target.size() - at),
             writes == Writes::forbidden ? PROT_READ : PROT_READ | PROT_WRITE,
             MAP_FIXED | MAP_NORESERVE | (writes == Writes::kept ? MAP_PRIVATE : MAP_SHARED),
             file.number(), 0) != MAP_FAILED;
  }
  if (!is_mapped) fail("cannot map {} bytes for a tensor: {}", target.size(), std::strerror(errno));
}

}  // namespace shapefuzz

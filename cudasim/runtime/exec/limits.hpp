// Defines the limits of the simulated device. They are those of compute capability 8.0, from the
// CUDA programming guide's table of technical specifications.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace shapefuzz::cudasim {

using Extent = std::array<std::uint32_t, 3>;

constexpr std::uint64_t volume(const Extent& size) {
  return std::uint64_t{size[0]} * size[1] * size[2];
}

constexpr Extent coordinates(std::uint64_t index, const Extent& size) {
  if (index < size[0]) return {static_cast<std::uint32_t>(index), 0, 0};
  return {static_cast<std::uint32_t>(index % size[0]),
          static_cast<std::uint32_t>(index / size[0] % size[1]),
          static_cast<std::uint32_t>(index / size[0] / size[1])};
}

constexpr int warp_size = 32;
constexpr int max_block_threads = 1024;
constexpr int max_block_warps = max_block_threads / warp_size;
constexpr Extent max_block_size = {1024, 1024, 64};
constexpr Extent max_grid_size = {0x7fffffff, 65535, 65535};
constexpr std::size_t allocation_alignment = 256;
constexpr std::size_t kibibyte = 1024;
constexpr std::size_t default_shared_limit = 48 * kibibyte;
constexpr std::size_t opt_in_shared_limit = 163 * kibibyte;
constexpr std::size_t multiprocessor_shared_bytes = 164 * kibibyte;
constexpr int multiprocessor_threads = 2048;
constexpr int multiprocessor_blocks = 32;

// These two values are the simulator's own choice. Kernels often size their grids by the number of
// multiprocessors, so a low number keeps launches cheap.
constexpr int multiprocessors = 4;
constexpr std::size_t global_memory_bytes = std::size_t{1} << 31;

}  // namespace shapefuzz::cudasim

// Defines the limits of the simulated device, from the CUDA programming guide's table of technical
// specifications.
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
constexpr int warpgroup_warps = 4;
constexpr int warpgroup_size = warpgroup_warps * warp_size;
// The larger needs cudaFuncAttributeNonPortableClusterSizeAllowed.
constexpr int portable_cluster_blocks = 8;
constexpr int max_cluster_blocks = 16;
constexpr Extent max_block_size = {1024, 1024, 64};
constexpr Extent max_grid_size = {0x7fffffff, 65535, 65535};
constexpr std::size_t allocation_alignment = 256;
constexpr std::size_t kibibyte = 1024;
constexpr std::size_t default_shared_limit = 48 * kibibyte;
constexpr std::size_t default_heap_bytes = 8 * kibibyte * kibibyte;
constexpr int block_registers = 64 * kibibyte;

// The limits that depend on the compute capability.
struct DeviceModel {
  int architecture;  // 80 for sm_80.
  int multiprocessor_threads;
  int multiprocessor_blocks;
  std::size_t multiprocessor_shared_bytes;
  std::size_t reserved_shared_bytes;  // What the system takes for each block.

  constexpr bool has_clusters() const { return architecture >= 90; }
  constexpr std::size_t opt_in_shared_limit() const {
    return multiprocessor_shared_bytes - reserved_shared_bytes;
  }
};

constexpr auto device_models = std::to_array<DeviceModel>({
    {75, 1024, 16, 64 * kibibyte, 0},
    {80, 2048, 32, 164 * kibibyte, kibibyte},
    {86, 1536, 16, 100 * kibibyte, kibibyte},
    {87, 1536, 16, 164 * kibibyte, kibibyte},
    {89, 1536, 24, 100 * kibibyte, kibibyte},
    {90, 2048, 32, 228 * kibibyte, kibibyte},
});

// The newest device that any loaded file was built for.
inline DeviceModel device_model = device_models.front();

// Returns how many threads' registers fit in a block. A warp gets registers 256 at a time, and
// warps get them four at a time.
constexpr int threads_that_fit(int registers_per_thread) {
  const int per_warp = (registers_per_thread * warp_size + 255) / 256 * 256;
  return block_registers / per_warp / 4 * 4 * warp_size;
}

// These two values are the simulator's own choice. Kernels often size their grids by the number of
// multiprocessors, so a low number keeps launches cheap.
constexpr int multiprocessors = 4;
constexpr std::size_t global_memory_bytes = std::size_t{1} << 31;

}  // namespace shapefuzz::cudasim

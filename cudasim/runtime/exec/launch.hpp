// Describes one launch of a kernel. A launch runs to its end before the host code continues.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "cudasim/abi.hpp"
#include "cudasim/runtime/checks/report.hpp"
#include "cudasim/runtime/exec/limits.hpp"

namespace shapefuzz::cudasim {

// A return address in device code, relative to its kernel so that it fits in 30 bits.
using Site = std::int32_t;

extern "C" Running cudasim_running;

struct Launch {
  const KernelEntry* kernel = nullptr;
  void** arguments = nullptr;
  Extent grid = {};
  Extent block = {};
  Extent cluster = {1, 1, 1};
  bool has_explicit_cluster = false;
  bool is_cooperative = false;
  std::size_t dynamic_shared_bytes = 0;
  std::uint64_t clock = 0;
  std::int64_t waits = 0;
  std::int64_t work_at_next_report = 0;
  // The steps in which a spinning thread only read its word again.
  std::int64_t idle_steps = 0;
  // The words that suspended blocks have waited on. A word may displace another.
  std::array<std::uintptr_t, 17> awaited_words = {};
  // Whether a thread asked for the grid's barrier, though the launch is not cooperative.
  bool lacks_grid_barrier = false;

  // A wait takes about twice as long as an access.
  std::int64_t work() const { return cudasim_running.steps + 2 * waits; }
  std::uintptr_t& awaited_slot(std::uintptr_t address) {
    return awaited_words[address % awaited_words.size()];
  }
  Extent clusters() const {
    return {grid[0] / cluster[0], grid[1] / cluster[1], grid[2] / cluster[2]};
  }

  Site site_of(const void* return_address) const {
    return static_cast<Site>(reinterpret_cast<std::intptr_t>(return_address) - origin());
  }
  const void* address_of(Site site) const { return reinterpret_cast<const void*>(origin() + site); }

  Text describe_thread(std::uint64_t block_index, int thread_index) const {
    const Extent b = coordinates(block_index, grid);
    const Extent t = coordinates(thread_index, block);
    return Text("block (%u, %u, %u), thread (%u, %u, %u)", b[0], b[1], b[2], t[0], t[1], t[2]);
  }

 private:
  std::intptr_t origin() const { return reinterpret_cast<std::intptr_t>(kernel->run_thread); }
};

inline Launch current_launch;

// Where cooperative groups keep the counter of the grid's barrier, in a cooperative launch.
alignas(16) inline std::array<std::uint32_t, 4> grid_workspace;

// Tells the monitor how much work the launch has done. Between blocks, the monitor may respond by
// abandoning a case that is too costly.
void report_progress(bool is_between_blocks);

// Runs every block of the launch, which must be within the device's limits.
void run_grid(const Launch& launch);

}  // namespace shapefuzz::cudasim

// Looks up the kernels and variables of every loaded .cu file by the addresses that host code uses
// for them.
#pragma once

#include <cstddef>

#include "cudasim/abi.hpp"
#include "cudasim/runtime/exec/limits.hpp"

namespace shapefuzz::cudasim {

struct Kernel {
  const KernelEntry* entry = nullptr;
  std::size_t static_shared_bytes = 0;
  std::size_t dynamic_shared_limit = 0;  // cudaFuncSetAttribute changes it.
  int max_threads = 0;
  Extent cluster = {};  // The size that it needs, or zeros.
  int max_cluster_blocks = portable_cluster_blocks;
  // These are set while the kernel is deferred.
  const Unit* file = nullptr;
  const char* name = nullptr;

  int max_threads_by_registers() const {
    return entry->registers == 0 ? max_block_threads : threads_that_fit(entry->registers);
  }
  // Returns how many of its blocks one multiprocessor holds at once.
  int resident_blocks(int threads, std::size_t dynamic_shared_bytes) const;
};

// Both functions report a fault if no file has registered the address.
Kernel& kernel_of(const void* host_stub);
const VariableEntry& variable_of(const void* host_symbol);

}  // namespace shapefuzz::cudasim

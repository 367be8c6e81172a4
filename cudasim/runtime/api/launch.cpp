// Implements the CUDA runtime API's kernel launches, with their checks of the device's limits, and
// its queries about kernels.

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cinttypes>
#include <span>

#include "cudasim/runtime/api/errors.hpp"
#include "cudasim/runtime/exec/launch.hpp"
#include "cudasim/runtime/exec/registry.hpp"
#include "cudasim/runtime/memory/uncounted.hpp"

using namespace shapefuzz::cudasim;

namespace {

struct Configuration {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes;
  cudaStream_t stream;
  const void* site;
};

// The pending <<<...>>> configurations. They form a stack, since computing one launch's arguments
// may launch another kernel.
[[clang::no_destroy]] Vector<Configuration> configurations;

// The code address of the <<<...>>> in progress. Reports use it because a stack trace would start
// in the kernel's host stub, whose line is the kernel's definition.
const void* launch_site = nullptr;

[[noreturn]] void refuse(const Text& why) { report(Kind::launch, why, launch_site); }

void check_extent(const char* what, const Extent& size, const Extent& limit) {
  const auto shown = [&] { return Text("%s (%u, %u, %u)", what, size[0], size[1], size[2]); };
  for (int axis = 0; axis < 3; ++axis) {
    if (size[axis] == 0) refuse(Text("launched an empty %s", shown().c_str()));
    if (size[axis] > limit[axis]) {
      refuse(Text("launched a %s, and the limit on %c is %u", shown().c_str(), "xyz"[axis],
                  limit[axis]));
    }
  }
}

int max_threads(const Kernel& kernel) { return std::min(kernel.max_threads, max_block_threads); }

void check_limits(const Launch& launch, const Kernel& kernel) {
  check_extent("grid", launch.grid, max_grid_size);
  check_extent("block", launch.block, max_block_size);
  const int thread_limit = max_threads(kernel);
  if (volume(launch.block) > thread_limit) {
    refuse(Text("launched a block of %" PRIu64 " threads, and the limit is %d",
                volume(launch.block), thread_limit));
  }
  if (kernel.static_shared_bytes > default_shared_limit ||
      launch.dynamic_shared_bytes > kernel.dynamic_shared_limit) {
    refuse(Text(
        "launched with %zu bytes of static and %zu of dynamic shared memory, and the limit "
        "is %zu in all",
        kernel.static_shared_bytes, launch.dynamic_shared_bytes,
        std::min(kernel.static_shared_bytes, default_shared_limit) + kernel.dynamic_shared_limit));
  }
}

// Tells the fuzzer each size of the launch with its limit, so that it can steer cases past them.
void send_limits_to_monitor(const Launch& launch, const Kernel& kernel) {
  shapefuzz::DeviceMonitor* monitor = current_monitor();
  if (monitor == nullptr) return;
  int number = 0;
  const auto send = [&](std::int64_t size, std::int64_t limit) {
    monitor->within(
        {reinterpret_cast<const void*>(launch.kernel->run_thread), number++, size, limit});
  };
  send(launch.grid[1], max_grid_size[1]);
  send(launch.grid[2], max_grid_size[2]);
  send(launch.block[2], max_block_size[2]);
  send(volume(launch.block), max_threads(kernel));
  send(launch.dynamic_shared_bytes, kernel.dynamic_shared_limit);
}

}  // namespace

// The prelude calls this for <<<...>>>.
extern "C" void cudasim_configure(dim3 grid, dim3 block, std::size_t shared_bytes,
                                  cudaStream_t stream, const void* site) {
  configurations.push_back({grid, block, shared_bytes, stream, site});
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): a kernel's host stub calls it.
extern "C" cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block,
                                                  std::size_t* shared_bytes, cudaStream_t* stream) {
  const Configuration& last = configurations.back();
  *grid = last.grid;
  *block = last.block;
  *shared_bytes = last.shared_bytes;
  *stream = last.stream;
  launch_site = last.site;
  configurations.pop_back();
  return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                             std::size_t shared_bytes, cudaStream_t /*stream*/) {
  const Kernel& kernel = kernel_of(function);
  const Launch launch = {.kernel = kernel.entry,
                         .arguments = arguments,
                         .grid = {grid.x, grid.y, grid.z},
                         .block = {block.x, block.y, block.z},
                         .dynamic_shared_bytes = shared_bytes};
  check_limits(launch, kernel);
  send_limits_to_monitor(launch, kernel);
  launch_site = nullptr;
  run_grid(launch);
  return cudaSuccess;
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* function,
                                void** arguments) {
  for (const cudaLaunchAttribute& attribute : std::span(config->attrs, config->numAttrs)) {
    if (attribute.id == cudaLaunchAttributeClusterDimension) report_missing("block clusters");
    if (attribute.id == cudaLaunchAttributeCooperative && attribute.val.cooperative != 0) {
      report_missing("cooperative launches");
    }
  }
  return cudaLaunchKernel(function, config->gridDim, config->blockDim, arguments,
                          config->dynamicSmemBytes, config->stream);
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  Kernel& kernel = kernel_of(function);
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
  if (value < 0 || kernel.static_shared_bytes + value > opt_in_shared_limit) {
    return fail(cudaErrorInvalidValue);
  }
  kernel.dynamic_shared_limit = value;
  return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  const Kernel& kernel = kernel_of(function);
  *attributes = {};
  attributes->sharedSizeBytes = kernel.static_shared_bytes;
  attributes->maxDynamicSharedSizeBytes = kernel.dynamic_shared_limit;
  attributes->maxThreadsPerBlock = kernel.max_threads;
  attributes->numRegs = 32;  // The highest count that never limits occupancy.
  attributes->ptxVersion = attributes->binaryVersion = 80;
  return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function,
                                                          int threads, std::size_t shared_bytes) {
  if (threads <= 0) return fail(cudaErrorInvalidValue);
  const Kernel& kernel = kernel_of(function);
  const int whole_warps = (threads + warp_size - 1) / warp_size * warp_size;
  const int by_shared =
      multiprocessor_shared_bytes / (kernel.static_shared_bytes + shared_bytes + kibibyte);
  const bool fits = threads <= kernel.max_threads && shared_bytes <= kernel.dynamic_shared_limit;
  *blocks =
      fits ? std::min({multiprocessor_blocks, multiprocessor_threads / whole_warps, by_shared}) : 0;
  return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int* blocks, const void* function, int threads, std::size_t shared_bytes, unsigned /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared_bytes);
}

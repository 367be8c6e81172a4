// Implements the CUDA runtime API's kernel launches, with their checks of the device's limits, and
// its queries about kernels.

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cinttypes>
#include <climits>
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

int max_threads_by_registers(const Kernel& kernel) {
  const int registers = kernel.entry->registers;
  return registers == 0 ? max_block_threads : threads_that_fit(registers);
}

void check_limits(const Launch& launch, const Kernel& kernel) {
  check_extent("grid", launch.grid, max_grid_size);
  check_extent("block", launch.block, max_block_size);
  const int thread_limit = max_threads(kernel);
  if (volume(launch.block) > thread_limit) {
    refuse(Text("launched a block of %" PRIu64 " threads, and the limit is %d",
                volume(launch.block), thread_limit));
  }
}

// A correct program may find out whether the device has enough of something by trying.
cudaError_t refuse_for_now(cudaError_t error, const Text& why) {
  // Without a call's end, nothing would report it later.
  if (current_call.monitor == nullptr) refuse(why);
  if (!refused_launch) refused_launch = {why, launch_site};
  return fail(error);
}

cudaError_t check_resources(const Launch& launch, const Kernel& kernel) {
  if (volume(launch.block) > max_threads_by_registers(kernel)) {
    return refuse_for_now(
        cudaErrorLaunchOutOfResources,
        Text("launched a block of %" PRIu64 " threads, and with %" PRIu64
             " registers each the limit is %d",
             volume(launch.block), kernel.entry->registers, max_threads_by_registers(kernel)));
  }
  if (kernel.static_shared_bytes > default_shared_limit ||
      launch.dynamic_shared_bytes > kernel.dynamic_shared_limit) {
    return refuse_for_now(
        cudaErrorInvalidValue,
        Text("launched with %zu bytes of static and %zu of dynamic shared memory, and the limit "
             "is %zu in all",
             kernel.static_shared_bytes, launch.dynamic_shared_bytes,
             std::min(kernel.static_shared_bytes, default_shared_limit) +
                 kernel.dynamic_shared_limit));
  }
  return cudaSuccess;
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
  send(volume(launch.block), std::min(max_threads(kernel), max_threads_by_registers(kernel)));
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
                             std::size_t shared_bytes, cudaStream_t stream) {
  const Kernel& kernel = kernel_of(function);
  const Launch launch = {.kernel = kernel.entry,
                         .arguments = arguments,
                         .grid = {grid.x, grid.y, grid.z},
                         .block = {block.x, block.y, block.z},
                         .dynamic_shared_bytes = shared_bytes};
  check_stream(stream, launch_site);
  check_limits(launch, kernel);
  const cudaError_t error = check_resources(launch, kernel);
  launch_site = nullptr;
  if (error != cudaSuccess) return error;
  // If the host code has taken the error of a refused launch, this one takes that one's place.
  if (last_error == cudaSuccess) refused_launch.reset();
  send_limits_to_monitor(launch, kernel);
  run_grid(launch);
  return cudaSuccess;
}

// The host code that nvcc generates launches through these. A kernel's handle is its host stub.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared_bytes,
                                                cudaStream_t stream) {
  cudasim_configure(grid, block, shared_bytes, stream, __builtin_return_address(0));
  return 0;
}

extern "C" cudaError_t __cudaGetKernel(const void** handle, const void* function) {
  *handle = function;
  return cudaSuccess;
}

extern "C" cudaError_t __cudaLaunchKernel(const void* handle, dim3 grid, dim3 block,
                                          void** arguments, std::size_t shared_bytes,
                                          cudaStream_t stream) {
  return cudaLaunchKernel(handle, grid, block, arguments, shared_bytes, stream);
}
// NOLINTEND(bugprone-reserved-identifier)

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
  if (value < 0 || kernel.static_shared_bytes + value > device_model.opt_in_shared_limit()) {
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
  attributes->maxThreadsPerBlock = std::min(kernel.max_threads, max_threads_by_registers(kernel));
  // 32 is the highest count that never limits occupancy.
  attributes->numRegs = kernel.entry->registers == 0 ? 32 : kernel.entry->registers;
  attributes->ptxVersion = attributes->binaryVersion = device_model.architecture;
  return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function,
                                                          int threads, std::size_t shared_bytes) {
  if (threads <= 0) return fail(cudaErrorInvalidValue);
  const Kernel& kernel = kernel_of(function);
  const int whole_warps = (threads + warp_size - 1) / warp_size * warp_size;
  const std::size_t block_bytes =
      kernel.static_shared_bytes + shared_bytes + device_model.reserved_shared_bytes;
  const int by_shared =
      device_model.multiprocessor_shared_bytes / std::max<std::size_t>(block_bytes, 1);
  const int registers = kernel.entry->registers;
  const int room = std::min(device_model.multiprocessor_threads,
                            registers == 0 ? INT_MAX : threads_that_fit(registers));
  const bool fits = threads <= kernel.max_threads && shared_bytes <= kernel.dynamic_shared_limit;
  *blocks =
      fits ? std::min({device_model.multiprocessor_blocks, room / whole_warps, by_shared}) : 0;
  return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int* blocks, const void* function, int threads, std::size_t shared_bytes, unsigned /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared_bytes);
}

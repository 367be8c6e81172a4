// Implements the CUDA runtime API's kernel launches, with their checks of the device's limits.

#include "cudasim/runtime/api/launch.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cinttypes>
#include <cstring>
#include <span>
#include <utility>

#include "cudasim/runtime/api/errors.hpp"
#include "cudasim/runtime/exec/launch.hpp"
#include "cudasim/runtime/exec/registry.hpp"
#include "cudasim/runtime/memory/uncounted.hpp"
#include "cudasim/runtime/streams/streams.hpp"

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

[[noreturn]] void refuse(const Text& why) { report(Kind::launch, why, ApiCall::current().site); }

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

void check_cluster(const Launch& launch, const Kernel& kernel) {
  const auto [x, y, z] = launch.cluster;
  const Text shown("launched clusters of (%u, %u, %u)", x, y, z);
  if (!device_model.has_clusters() && volume(launch.cluster) > 1)
    refuse(Text("%s, which need sm_90", shown.c_str()));
  if (volume(launch.cluster) == 0 || volume(launch.cluster) > kernel.max_cluster_blocks)
    refuse(Text("%s, and one must have from 1 to %d blocks", shown.c_str(),
                kernel.max_cluster_blocks));
  for (int axis = 0; axis < 3; ++axis) {
    if (launch.grid[axis] % launch.cluster[axis] != 0)
      refuse(Text("%s, which do not divide the grid's %c of %u", shown.c_str(), "xyz"[axis],
                  launch.grid[axis]));
    if (kernel.cluster[axis] != 0 && kernel.cluster[axis] != launch.cluster[axis])
      refuse(Text("%s, and the kernel needs another size", shown.c_str()));
  }
}

void check_limits(const Launch& launch, const Kernel& kernel) {
  check_extent("grid", launch.grid, max_grid_size);
  check_extent("block", launch.block, max_block_size);
  if (launch.has_explicit_cluster) check_cluster(launch, kernel);
  const int thread_limit = kernel.max_threads;
  if (volume(launch.block) > thread_limit) {
    refuse(Text("launched a block of %" PRIu64 " threads, and the limit is %d",
                volume(launch.block), thread_limit));
  }
}

cudaError_t refuse_for_now(cudaError_t error, const Text& why) {
  note_refusal(why, ApiCall::current().site);
  return fail(error);
}

cudaError_t check_resources(const Launch& launch, const Kernel& kernel) {
  if (volume(launch.block) > kernel.max_threads_by_registers()) {
    return refuse_for_now(
        cudaErrorLaunchOutOfResources,
        Text("launched a block of %" PRIu64 " threads, and with %" PRIu64
             " registers each the limit is %d",
             volume(launch.block), kernel.entry->registers, kernel.max_threads_by_registers()));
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
  if (!launch.is_cooperative) return cudaSuccess;
  const int room =
      multiprocessors * kernel.resident_blocks(volume(launch.block), launch.dynamic_shared_bytes);
  if (volume(launch.grid) > room) {
    return refuse_for_now(
        cudaErrorCooperativeLaunchTooLarge,
        Text("launched %" PRIu64
             " blocks cooperatively, and the device's %d multiprocessors hold %d at once",
             volume(launch.grid), multiprocessors, room));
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
  send(volume(launch.block), std::min(kernel.max_threads, kernel.max_threads_by_registers()));
  send(launch.dynamic_shared_bytes, kernel.dynamic_shared_limit);
}

Launch launch_of(dim3 grid, dim3 block, void** arguments, std::size_t shared_bytes) {
  return {.arguments = arguments,
          .grid = {grid.x, grid.y, grid.z},
          .block = {block.x, block.y, block.z},
          .dynamic_shared_bytes = shared_bytes};
}

void run_as_task(const Launch& launch) {
  run_grid(launch);
  timeline.note_launch();
}

// A graph's launch, which has the values that its arguments had when it was captured.
class CapturedLaunch {
 public:
  explicit CapturedLaunch(const Launch& launch) : launch_(launch) {
    for (std::size_t index = 0; index < launch.kernel->parameter_count; ++index) {
      const std::size_t bytes = launch.kernel->parameter_bytes[index];
      std::memcpy(values_.emplace_back(bytes / sizeof(Line) + 1).data(), launch.arguments[index],
                  bytes);
    }
  }
  void operator()() {
    Vector<void*> arguments;
    for (Vector<Line>& value : values_) arguments.push_back(value.data());
    launch_.arguments = arguments.data();
    run_as_task(launch_);
  }

 private:
  // A tensor map needs this alignment.
  struct alignas(128) Line {
    std::array<std::byte, 128> bytes;
  };

  Launch launch_;
  Vector<Vector<Line>> values_;
};

cudaError_t launch_kernel(const void* function, Launch launch, cudaStream_t handle) {
  ApiCall::relabel("a kernel", std::exchange(launch_site, nullptr));
  const Kernel& kernel = kernel_of(function);
  launch.kernel = kernel.entry;
  if (!launch.has_explicit_cluster && volume(kernel.cluster) != 0) {
    launch.cluster = kernel.cluster;
    launch.has_explicit_cluster = true;
  }
  Stream& stream = Stream::of(handle);
  check_limits(launch, kernel);
  if (const cudaError_t error = check_resources(launch, kernel); error != cudaSuccess) return error;
  // If the host code has taken the error of a refused launch, this one takes that one's place.
  if (last_error == cudaSuccess) refused_launch.reset();
  send_limits_to_monitor(launch, kernel);
  if (stream.is_captured()) {
    stream.enqueue(CapturedLaunch(launch));
  } else {
    stream.enqueue([launch] { run_as_task(launch); });
  }
  return cudaSuccess;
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
  const ApiCall call;
  return launch_kernel(function, launch_of(grid, block, arguments, shared_bytes), stream);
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
  const ApiCall call;
  Launch launch = launch_of(config->gridDim, config->blockDim, arguments, config->dynamicSmemBytes);
  for (const cudaLaunchAttribute& attribute : std::span(config->attrs, config->numAttrs)) {
    if (attribute.id == cudaLaunchAttributeCooperative)
      launch.is_cooperative = attribute.val.cooperative != 0;
    const auto [x, y, z] = attribute.val.clusterDim;
    if (attribute.id != cudaLaunchAttributeClusterDimension || (x | y | z) == 0) continue;
    launch.cluster = {x, y, z};
    launch.has_explicit_cluster = true;
  }
  return launch_kernel(function, launch, config->stream);
}

cudaError_t cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block,
                                        void** arguments, std::size_t shared_bytes,
                                        cudaStream_t stream) {
  const ApiCall call;
  Launch launch = launch_of(grid, block, arguments, shared_bytes);
  launch.is_cooperative = true;
  return launch_kernel(function, launch, stream);
}

// Implements the CUDA runtime API's attributes of kernels, and its queries about occupancy.

#include <cuda_runtime_api.h>

#include <algorithm>
#include <span>

#include "cudasim/runtime/api/errors.hpp"
#include "cudasim/runtime/exec/registry.hpp"

using namespace shapefuzz::cudasim;

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  Kernel& kernel = kernel_of(function);
  if (attribute == cudaFuncAttributeNonPortableClusterSizeAllowed)
    kernel.max_cluster_blocks = value != 0 ? max_cluster_blocks : portable_cluster_blocks;
  if (attribute >= cudaFuncAttributeRequiredClusterWidth &&
      attribute <= cudaFuncAttributeRequiredClusterDepth)
    kernel.cluster[attribute - cudaFuncAttributeRequiredClusterWidth] = value;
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
  attributes->maxThreadsPerBlock = std::min(kernel.max_threads, kernel.max_threads_by_registers());
  // 32 is the highest count that never limits occupancy.
  attributes->numRegs = kernel.entry->registers == 0 ? 32 : kernel.entry->registers;
  attributes->ptxVersion = attributes->binaryVersion = device_model.architecture;
  return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function,
                                                          int threads, std::size_t shared_bytes) {
  if (threads <= 0) return fail(cudaErrorInvalidValue);
  *blocks = kernel_of(function).resident_blocks(threads, shared_bytes);
  return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int* blocks, const void* function, int threads, std::size_t shared_bytes, unsigned /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared_bytes);
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int* blocks, const void* function,
                                                 const cudaLaunchConfig_t* /*config*/) {
  *blocks = device_model.has_clusters() ? kernel_of(function).max_cluster_blocks : 0;
  return cudaSuccess;
}

// A cluster of any allowed size fits, though the device has few multiprocessors.
cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, const void* function,
                                           const cudaLaunchConfig_t* config) {
  const Kernel& kernel = kernel_of(function);
  Extent shape = kernel.cluster;
  for (const cudaLaunchAttribute& attribute : std::span(config->attrs, config->numAttrs)) {
    const auto [x, y, z] = attribute.val.clusterDim;
    if (attribute.id == cudaLaunchAttributeClusterDimension) shape = {x, y, z};
  }
  const int threads = volume({config->blockDim.x, config->blockDim.y, config->blockDim.z});
  if (threads == 0 || volume(shape) == 0) return fail(cudaErrorInvalidValue);
  const int blocks = multiprocessors * kernel.resident_blocks(threads, config->dynamicSmemBytes);
  *clusters = std::max<int>(std::min(blocks, 1), blocks / volume(shape));
  return cudaSuccess;
}

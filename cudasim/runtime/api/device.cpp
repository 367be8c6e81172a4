// Implements the CUDA runtime API's queries about the device and about errors.

#include <cuda_runtime_api.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "cudasim/runtime/api/errors.hpp"
#include "cudasim/runtime/checks/report.hpp"
#include "cudasim/runtime/exec/limits.hpp"

using namespace shapefuzz::cudasim;

namespace {

// The simulator has no clock rate. It reports 1 GHz for both the cores and the memory.
constexpr int nominal_kilohertz = 1'000'000;

cudaDeviceProp properties() {
  cudaDeviceProp device = {};
  std::ranges::copy(std::string_view("shapefuzz simulator"), device.name);
  device.major = device_model.architecture / 10;
  device.minor = device_model.architecture % 10;
  device.warpSize = warp_size;
  device.maxThreadsPerBlock = max_block_threads;
  std::ranges::copy(max_block_size, device.maxThreadsDim);
  std::ranges::copy(max_grid_size, device.maxGridSize);
  device.totalGlobalMem = global_memory_bytes;
  device.totalConstMem = 64 * kibibyte;
  device.sharedMemPerBlock = default_shared_limit;
  device.sharedMemPerBlockOptin = device_model.opt_in_shared_limit();
  device.sharedMemPerMultiprocessor = device_model.multiprocessor_shared_bytes;
  device.reservedSharedMemPerBlock = device_model.reserved_shared_bytes;
  device.regsPerBlock = device.regsPerMultiprocessor = block_registers;
  device.multiProcessorCount = multiprocessors;
  device.maxThreadsPerMultiProcessor = device_model.multiprocessor_threads;
  device.maxBlocksPerMultiProcessor = device_model.multiprocessor_blocks;
  device.l2CacheSize = 40 * kibibyte * kibibyte;
  device.unifiedAddressing = device.managedMemory = device.canMapHostMemory = 1;
  device.concurrentKernels = device.memoryPoolsSupported = 1;
  device.cooperativeLaunch = 1;
  device.clusterLaunch = device_model.has_clusters();
  device.memoryBusWidth = 5120;
  return device;
}

int attribute_value(cudaDeviceAttr attribute) {
  const cudaDeviceProp device = properties();
  switch (attribute) {
    case cudaDevAttrComputeCapabilityMajor: return device.major;
    case cudaDevAttrComputeCapabilityMinor: return device.minor;
    case cudaDevAttrWarpSize: return device.warpSize;
    case cudaDevAttrMaxThreadsPerBlock: return device.maxThreadsPerBlock;
    case cudaDevAttrMaxBlockDimX: return device.maxThreadsDim[0];
    case cudaDevAttrMaxBlockDimY: return device.maxThreadsDim[1];
    case cudaDevAttrMaxBlockDimZ: return device.maxThreadsDim[2];
    case cudaDevAttrMaxGridDimX: return device.maxGridSize[0];
    case cudaDevAttrMaxGridDimY: return device.maxGridSize[1];
    case cudaDevAttrMaxGridDimZ: return device.maxGridSize[2];
    case cudaDevAttrTotalConstantMemory: return device.totalConstMem;
    case cudaDevAttrMaxSharedMemoryPerBlock: return device.sharedMemPerBlock;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return device.sharedMemPerBlockOptin;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return device.sharedMemPerMultiprocessor;
    case cudaDevAttrReservedSharedMemoryPerBlock: return device.reservedSharedMemPerBlock;
    case cudaDevAttrMaxRegistersPerBlock: return device.regsPerBlock;
    case cudaDevAttrMaxRegistersPerMultiprocessor: return device.regsPerMultiprocessor;
    case cudaDevAttrMultiProcessorCount: return device.multiProcessorCount;
    case cudaDevAttrMaxThreadsPerMultiProcessor: return device.maxThreadsPerMultiProcessor;
    case cudaDevAttrMaxBlocksPerMultiprocessor: return device.maxBlocksPerMultiProcessor;
    case cudaDevAttrL2CacheSize: return device.l2CacheSize;
    case cudaDevAttrUnifiedAddressing: return device.unifiedAddressing;
    case cudaDevAttrManagedMemory: return device.managedMemory;
    case cudaDevAttrCanMapHostMemory: return device.canMapHostMemory;
    case cudaDevAttrCooperativeLaunch: return device.cooperativeLaunch;
    case cudaDevAttrIntegrated: return device.integrated;
    case cudaDevAttrConcurrentKernels: return device.concurrentKernels;
    case cudaDevAttrConcurrentManagedAccess: return device.concurrentManagedAccess;
    case cudaDevAttrPageableMemoryAccess: return device.pageableMemoryAccess;
    case cudaDevAttrClusterLaunch: return device.clusterLaunch;
    case cudaDevAttrMemoryPoolsSupported: return device.memoryPoolsSupported;
    case cudaDevAttrGlobalMemoryBusWidth: return device.memoryBusWidth;
    case cudaDevAttrClockRate:
    case cudaDevAttrMemoryClockRate: return nominal_kilohertz;
    default: report_missing(Text("device attribute %d", attribute).c_str());
  }
}

struct ErrorText {
  cudaError_t error;
  const char* name;
  const char* description;
};

ErrorText text_of(cudaError_t error) {
  static constexpr auto texts = std::to_array<ErrorText>({
      {cudaSuccess, "cudaSuccess", "no error"},
      {cudaErrorInvalidValue, "cudaErrorInvalidValue", "invalid argument"},
      {cudaErrorMemoryAllocation, "cudaErrorMemoryAllocation", "out of memory"},
      {cudaErrorInvalidPitchValue, "cudaErrorInvalidPitchValue", "invalid pitch argument"},
      {cudaErrorLaunchOutOfResources, "cudaErrorLaunchOutOfResources",
       "too many resources requested for launch"},
      {cudaErrorCooperativeLaunchTooLarge, "cudaErrorCooperativeLaunchTooLarge",
       "too many blocks in cooperative launch"},
      {cudaErrorInvalidDevice, "cudaErrorInvalidDevice", "invalid device ordinal"},
      {cudaErrorGraphExecUpdateFailure, "cudaErrorGraphExecUpdateFailure",
       "the graph could not be updated"},
  });
  const auto* found = std::ranges::find(texts, error, &ErrorText::error);
  if (found != texts.end()) return *found;
  return {error, "unrecognized error code", "unrecognized error code"};
}

}  // namespace

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  *device = 0;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  return device == 0 ? cudaSuccess : fail(cudaErrorInvalidDevice);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* result, int device) {
  *result = properties();
  return cudaSetDevice(device);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  *value = attribute_value(attribute);
  return cudaSetDevice(device);
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  *version = CUDART_VERSION;
  return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return last_error; }
const char* cudaGetErrorName(cudaError_t error) { return text_of(error).name; }
const char* cudaGetErrorString(cudaError_t error) { return text_of(error).description; }

// What the CUDA runtime's errors mean for the call in progress.
#pragma once

#include <cuda_runtime_api.h>

#include <shapefuzz/device.hpp>

namespace shapefuzz::gpu {

// Of the latest call, or null before the first.
inline DeviceMonitor* monitor = nullptr;

// For the kernel's own work. Ends the process with a finding, which also replaces the context that
// a device fault has ruined. `site` is a return address at the launch, if that is known.
void blame_kernel(cudaError_t error, DeviceFault::Kind otherwise, const void* site = nullptr);

// For shapefuzz's own calls. Ends the run with exit status 2.
void require(cudaError_t error);

}  // namespace shapefuzz::gpu

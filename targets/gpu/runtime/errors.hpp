// Turns the CUDA runtime's errors into findings, or into errors of the run.
#pragma once

#include <cuda_runtime_api.h>

#include <shapefuzz/device.hpp>

namespace shapefuzz::gpu {

// The monitor of the latest call. It stays null for a test in a .cpp file, which drives the device
// by itself.
inline DeviceMonitor* monitor = nullptr;

// Reports an error from the kernel's own work as a finding, whose kind is `otherwise` unless the
// error implies one. That ends the worker, which also discards the CUDA context that a device fault
// has made unusable. An error that is about the machine goes to `require` instead. `site` is a
// return address at the launch, if that is known.
void blame_kernel(cudaError_t error, DeviceFault::Kind otherwise, const void* site = nullptr);

// Checks the result of one of shapefuzz's own CUDA calls. An error ends the run with exit status 2.
void require(cudaError_t error);

}  // namespace shapefuzz::gpu

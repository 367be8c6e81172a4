#include "targets/gpu/runtime/errors.hpp"

#include <string>

namespace shapefuzz::gpu {
namespace {

using Kind = DeviceFault::Kind;

Kind kind_of(cudaError_t error, Kind otherwise) {
  switch (error) {
    case cudaErrorIllegalAddress:
    case cudaErrorMisalignedAddress:
    case cudaErrorInvalidAddressSpace: return Kind::memory;
    case cudaErrorLaunchTimeout: return Kind::hang;
    case cudaErrorAssert:
    case cudaErrorIllegalInstruction:
    case cudaErrorHardwareStackError:
    case cudaErrorInvalidPc:
    case cudaErrorLaunchFailure: return Kind::crash;
    default: return otherwise;
  }
}

bool is_about_the_machine(cudaError_t error) {
  switch (error) {
    case cudaErrorMemoryAllocation:
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion:
    case cudaErrorInsufficientDriver:
    case cudaErrorDevicesUnavailable:
    case cudaErrorECCUncorrectable: return true;
    default: return false;
  }
}

DeviceMonitor* any_monitor() {
  return monitor != nullptr || monitor_of_this_process == nullptr ? monitor
                                                                  : monitor_of_this_process();
}

std::string text_of(cudaError_t error) {
  return std::string(cudaGetErrorName(error)) + ", " + cudaGetErrorString(error);
}

}  // namespace

void blame_kernel(cudaError_t error, Kind otherwise, const void* site) {
  if (error == cudaSuccess || any_monitor() == nullptr) return;
  if (is_about_the_machine(error)) require(error);
  const Kind kind = kind_of(error, otherwise);
  const std::string message =
      (kind == Kind::launch ? "the GPU refused a launch: " : "the GPU stopped: ") + text_of(error);
  // Only a refused launch belongs to `site`. Any other error may come from an earlier kernel.
  any_monitor()->fault(
      {.kind = kind, .message = message.c_str(), .site = kind == Kind::launch ? site : nullptr});
}

void require(cudaError_t error) {
  if (error == cudaSuccess) return;
  any_monitor()->cannot_continue(("cannot use the GPU: " + text_of(error)).c_str());
}

}  // namespace shapefuzz::gpu

// Tells PyTorch that it has one GPU.

#include <ATen/detail/CUDAHooksInterface.h>
#include <c10/cuda/impl/CUDAGuardImpl.h>
#include <c10/util/Logging.h>

#include "cudasim/host_access.hpp"
#include "cudasim/torch/operators.hpp"
#include "cudasim/torch/storage.hpp"

namespace shapefuzz::torch_device {
namespace {

class Hooks final : public at::CUDAHooksInterface {
  void init() const override {}
  bool isBuilt() const override { return true; }
  bool isAvailable() const override { return true; }
  bool hasCUDA() const override { return true; }
  bool hasCUDART() const override { return true; }
  bool hasPrimaryContext(c10::DeviceIndex) const override { return true; }
  long versionCUDART() const override { return CUDART_VERSION; }
  int getNumGPUs() const override { return 1; }
  c10::DeviceIndex deviceCount() const override { return 1; }
  c10::DeviceIndex current_device() const override { return 0; }
  c10::DeviceIndex getCurrentDevice() const override { return 0; }
  void deviceSynchronize(c10::DeviceIndex) const override { c10::cuda::device_synchronize(); }
  c10::Device getDeviceFromPtr(void*) const override { return the_gpu; }
  c10::Allocator* getCUDADeviceAllocator() const override { return device_allocator(); }
  c10::Allocator* getPinnedMemoryAllocator() const override { return pinned_allocator(); }
  bool isPinnedPtr(const void* data) const override {
    cudaPointerAttributes attributes;
    cudaPointerGetAttributes(&attributes, data);
    return attributes.type == cudaMemoryTypeHost;
  }
  const at::Generator& getDefaultGenerator(c10::DeviceIndex) const override {
    cudasim_report_missing("PyTorch's CUDA generator");
  }
  at::Generator getNewGenerator(c10::DeviceIndex index) const override {
    return getDefaultGenerator(index);
  }
};

}  // namespace

// A CUDA build of PyTorch puts its own parts in these places as it loads, so Python calls this
// again afterwards.
extern "C" void shapefuzz_torch_take_over() {
  [[clang::no_destroy]] static const c10::cuda::impl::CUDAGuardImpl guard;
  const c10::impl::DeviceGuardImplRegistrar registered(c10::kCUDA, &guard);
  c10::SetAllocator(c10::kCUDA, device_allocator(), UINT8_MAX);
  // Refusals are frequent, and a stack trace for each would take most of a search's time.
  c10::SetStackTraceFetcher([] { return std::string(); });
  register_operators();
}

// PyTorch looks for its hooks only once, so Python loads this library before it imports PyTorch.
[[gnu::constructor]] static void start() {
  at::CUDAHooksRegistry()->Register(
      "CUDAHooks", [](at::CUDAHooksArgs) { return std::make_unique<Hooks>(); },
      c10::REGISTRY_PREFERRED);
  shapefuzz_torch_take_over();
}

}  // namespace shapefuzz::torch_device

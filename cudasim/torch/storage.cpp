#include "cudasim/torch/storage.hpp"

#include <cuda_runtime_api.h>

#include "cudasim/host_access.hpp"
#include "cudasim/torch/current_stream.hpp"

namespace shapefuzz::torch_device {
namespace {

// Unlike PyTorch's own allocator, this gives each tensor a block of exactly its size, so an overrun
// cannot land in another.
class DeviceAllocator final : public c10::Allocator {
  c10::DataPtr allocate(std::size_t bytes) override {
    void* block = cudasim_allocate(bytes, "a tensor that the launcher allocated");
    if (block == nullptr && bytes != 0) cudasim_report_missing("that much memory");
    return {block, block, raw_deleter(), the_gpu};
  }
  c10::DeleterFnPtr raw_deleter() const override { return cudasim_deallocate; }
  void copy_data(void* to, const void* from, std::size_t bytes) const override {
    copy_in_current_stream(to, from, bytes);
  }
};

class PinnedAllocator final : public c10::Allocator {
  c10::DataPtr allocate(std::size_t bytes) override {
    void* block = nullptr;
    cudaMallocHost(&block, bytes);
    return {block, block, [](void* pinned) { cudaFreeHost(pinned); }, c10::kCPU};
  }
  void copy_data(void* to, const void* from, std::size_t bytes) const override {
    default_copy_data(to, from, bytes);
  }
};

}  // namespace

c10::Allocator* device_allocator() {
  [[clang::no_destroy]] static DeviceAllocator allocator;
  return &allocator;
}

c10::Allocator* pinned_allocator() {
  [[clang::no_destroy]] static PinnedAllocator allocator;
  return &allocator;
}

at::Tensor tensor_on(const c10::Storage& storage, const at::Tensor& like) {
  const c10::DispatchKey key =
      storage.device().is_cuda() ? c10::DispatchKey::CUDA : c10::DispatchKey::CPU;
  at::Tensor tensor = at::detail::make_tensor<c10::TensorImpl>(
      c10::Storage(storage), c10::DispatchKeySet(key), like.dtype());
  tensor.unsafeGetTensorImpl()->set_sizes_and_strides(like.sizes(), like.strides(),
                                                      like.storage_offset());
  tensor._set_conj(like.is_conj());
  tensor._set_neg(like.is_neg());
  return tensor;
}

c10::DataPtr copy_to_device(const c10::Storage& host) {
  c10::DataPtr memory = device_allocator()->allocate(host.nbytes());
  copy_in_current_stream(memory.get(), host.data(), host.nbytes());
  return memory;
}

}  // namespace shapefuzz::torch_device

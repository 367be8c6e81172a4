// Moves tensors between Python and an extension. In Python a simulated CUDA tensor is really the
// CPU's (see python/shapefuzz/_cuda.py), and an extension must get a true one on the same bytes.

#include <c10/core/CPUAllocator.h>
#include <torch/library.h>

#include <map>

#include "cudasim/host_access.hpp"
#include "cudasim/torch/current_stream.hpp"
#include "cudasim/torch/storage.hpp"

namespace shapefuzz::torch_device {
namespace {

// What a device's storage holds on to, if its bytes are the host's.
struct Mapping {
  c10::Storage host;
  void* address;

  static void release(void* context) {
    const std::unique_ptr<Mapping> mapping(static_cast<Mapping*>(context));
    if (mapping->address != nullptr) cudasim_unmap(mapping->address, mapping->host.data());
  }
};

c10::Storage mapped(const c10::Storage& host) {
  const std::size_t bytes = host.nbytes();
  void* address =
      bytes == 0 ? nullptr : cudasim_map(host.mutable_data(), bytes, "a tensor from Python");
  return {{},
          bytes,
          c10::DataPtr(address, new Mapping{host, address}, Mapping::release, the_gpu),
          device_allocator(),
          true};
}

// What the launcher allocated is copied. The bytes that it never set get the engine's poison, so
// that a use of them is found.
c10::Storage on_host(const c10::Storage& device, int64_t poison) {
  if (const Mapping* mapping = device.data_ptr().cast_context<Mapping>(Mapping::release))
    return mapping->host;
  const std::size_t bytes = device.nbytes();
  if (void* lasting = bytes == 0 ? nullptr : cudasim_lasting_bytes(device.data(), bytes))
    return {{}, bytes, c10::DataPtr(lasting, c10::kCPU), c10::GetCPUAllocator(), true};
  const c10::Storage host({}, bytes, c10::GetCPUAllocator(), true);
  auto* data = static_cast<std::uint8_t*>(host.mutable_data());
  for (std::size_t byte = 0; byte < bytes; ++byte) data[byte] = poison >> (byte % 2 * 8);
  if (bytes != 0) cudasim_copy_set_bytes(data, device.data(), bytes);
  return host;
}

// Tensors that share a storage still do afterwards.
std::vector<at::Tensor> moved(at::TensorList tensors, const auto& move_storage) {
  std::map<const c10::StorageImpl*, c10::Storage> storages;
  std::vector<at::Tensor> results;
  for (const at::Tensor& tensor : tensors) {
    c10::Storage& storage = storages[tensor.storage().unsafeGetStorageImpl()];
    if (!storage) storage = move_storage(tensor.storage());
    results.push_back(tensor_on(storage, tensor));
  }
  return results;
}

// A caller who has chosen a stream may use the tensors in it just before a call, and just after.
void use_as_the_caller(at::TensorList tensors) {
  if (c10::cuda::getCurrentCUDAStream().id() == 0) return;
  const StreamTask task("the caller's work");
  for (const at::Tensor& tensor : tensors) {
    const c10::Storage& storage = tensor.storage();
    cudasim_touch(storage.data(), storage.nbytes(), true);
  }
}

// The waits in Python are not followed, so each call comes after all that went before it.
void begin_call(at::TensorList tensors, int64_t stream) {
  cudaDeviceSynchronize();
  c10::cuda::setCurrentCUDAStream(
      c10::cuda::getStreamFromExternal(reinterpret_cast<cudaStream_t>(stream), 0));
  use_as_the_caller(tensors);
}

void end_call(at::TensorList tensors) {
  use_as_the_caller(tensors);
  cudaDeviceSynchronize();
}

int64_t side_stream() {
  static const int64_t handle = c10::cuda::getStreamFromPool().id();
  return handle;
}

TORCH_LIBRARY(shapefuzz, library) {
  library.def("begin_call", begin_call);
  library.def("end_call", end_call);
  library.def("side_stream", side_stream);
  library.def("to_device", [](at::TensorList tensors) { return moved(tensors, mapped); });
  library.def("to_host", [](at::TensorList tensors, int64_t poison) {
    return moved(tensors, [&](const c10::Storage& device) { return on_host(device, poison); });
  });
}

}  // namespace
}  // namespace shapefuzz::torch_device

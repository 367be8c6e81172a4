// Gives a kernel's tensors as PyTorch's. Include <shapefuzz/torch.hpp> to get this.
#pragma once

// A build for PyTorch's stable ABI may not include the rest of its headers.
#if !defined(TORCH_TARGET_VERSION) && !defined(TORCH_STABLE_ONLY)
#define SHAPEFUZZ_HAS_ATEN
#include <torch/types.h>
#endif
#include <torch/csrc/stable/tensor.h>

#include <shapefuzz/tensor_objects.hpp>

namespace shapefuzz {

inline torch::headeronly::ScalarType scalar_type_of(DType dtype) {
  using torch::headeronly::ScalarType;
  switch (dtype) {
    case DType::f16: return ScalarType::Half;
    case DType::bf16: return ScalarType::BFloat16;
    case DType::f32: return ScalarType::Float;
    case DType::f64: return ScalarType::Double;
    case DType::i8: return ScalarType::Char;
    case DType::i16: return ScalarType::Short;
    case DType::i32: return ScalarType::Int;
    case DType::i64: return ScalarType::Long;
    case DType::u16: return ScalarType::UInt16;
    case DType::u32: return ScalarType::UInt32;
    case DType::u64: return ScalarType::UInt64;
    case DType::boolean: return ScalarType::Bool;
    case DType::f8e4m3: return ScalarType::Float8_e4m3fn;
    case DType::f8e5m2: return ScalarType::Float8_e5m2;
    case DType::f8e8m0: return ScalarType::Float8_e8m0fnu;
    case DType::u8:
    case DType::i4:
    case DType::u4:
    case DType::f4e2m1: break;
  }
  return ScalarType::Byte;
}

// These return an input or an output with its strides, and share its memory. It is on cuda:0 in a
// .cu file, and otherwise on the CPU.

[[maybe_unused]] static torch::stable::Tensor stable_tensor(Call& call, const char* name) {
  const ObjectLayout layout(call, name);
  AtenTensorHandle handle = nullptr;
  TORCH_ERROR_CODE_CHECK(aoti_torch_create_tensor_from_blob(
      layout.data, static_cast<std::int64_t>(layout.shape.size()), layout.shape.data(),
      layout.strides.data(), 0, static_cast<std::int32_t>(scalar_type_of(layout.dtype)),
      has_device_tensors ? aoti_torch_device_type_cuda() : aoti_torch_device_type_cpu(),
      has_device_tensors ? 0 : -1, &handle));
  return torch::stable::Tensor(handle);
}

#ifdef SHAPEFUZZ_HAS_ATEN
[[maybe_unused]] static at::Tensor tensor(Call& call, const char* name) {
  const ObjectLayout layout(call, name);
  const at::Device device = has_device_tensors ? at::Device(at::kCUDA, 0) : at::Device(at::kCPU);
  return at::for_blob(layout.data, layout.shape)
      .strides(layout.strides)
      .options(at::dtype(scalar_type_of(layout.dtype)).device(device))
      .target_device(device)
      .make_tensor();
}
#endif

}  // namespace shapefuzz

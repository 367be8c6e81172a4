// Gives a kernel's tensors as DLPack's, for launchers that take a DLTensor or TVM-FFI's TensorView.
// The library's own <dlpack/dlpack.h> must be on the include path.
//
//   SHAPEFUZZ_KERNEL(my_neg, "Neg(x: f32[n]) -> y") {
//     neg(shapefuzz::dl_tensor(call, "y").get(), shapefuzz::dl_tensor(call, "x").get());
//   }
#pragma once

#include <dlpack/dlpack.h>

#include <memory>

#include <shapefuzz/tensor_objects.hpp>

namespace shapefuzz {

inline DLDataType dl_type_of(DType dtype) {
  const DLDataTypeCode code = dtype == DType::bf16      ? kDLBfloat
                              : dtype == DType::f8e4m3  ? kDLFloat8_e4m3fn
                              : dtype == DType::f8e5m2  ? kDLFloat8_e5m2
                              : dtype == DType::f8e8m0  ? kDLFloat8_e8m0fnu
                              : dtype == DType::boolean ? kDLBool
                              : is_float(dtype)         ? kDLFloat
                              : is_unsigned(dtype)      ? kDLUInt
                                                        : kDLInt;
  return {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(info_of(dtype).bits), 1};
}

// Returns an input or an output, with its strides. It is on CUDA's device 0 in a .cu file.
[[maybe_unused]] static std::shared_ptr<DLTensor> dl_tensor(Call& call, const char* name) {
  struct Owner {
    ObjectLayout layout;
    DLTensor tensor;
  };
  const auto owner = std::make_shared<Owner>(Owner{{call, name}, {}});
  ObjectLayout& layout = owner->layout;
  owner->tensor = {layout.data,
                   {has_device_tensors ? kDLCUDA : kDLCPU, 0},
                   static_cast<std::int32_t>(layout.shape.size()),
                   dl_type_of(layout.dtype),
                   layout.shape.data(),
                   layout.strides.data(),
                   0};
  return {owner, &owner->tensor};
}

}  // namespace shapefuzz

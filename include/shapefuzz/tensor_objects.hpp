// Adapts the kernels that follow to launchers that take tensors as objects, with their strides.
// Views of their inputs are tried, and an exception is a refusal. <shapefuzz/torch.hpp> and
// <shapefuzz/dlpack.hpp> include this.
#pragma once

#include <string>
#include <vector>

#include <shapefuzz/shapefuzz.hpp>

namespace shapefuzz {

class TensorObjectBackend final : public FunctionBackend {
 public:
  using FunctionBackend::FunctionBackend;

  void run(Call& call) override { call.run_on_objects(kernel_); }
  const char* signature_from(const char* written) override {
    signature_ = std::string(written) + " with views";
    return signature_.c_str();
  }

 private:
  std::string signature_;
};

// Whether the calling file's tensors are on a device.
#if defined(__CUDACC__) || defined(__CUDA__)
constexpr bool has_device_tensors = true;
#else
constexpr bool has_device_tensors = false;
#endif

// A tensor as libraries describe it. They have no 4-bit types, so such a tensor is given as its
// bytes, with half as many in its last dim.
struct ObjectLayout {
  ObjectLayout(Call& call, const char* name) : ObjectLayout(call.tensor(name)) {
    if (!is_packed(dtype)) return;
    if (shape.empty() || shape.back() % 2 != 0 || strides.back() != 1)
      call.unsupported("a 4-bit tensor is given as bytes, so its rows must have an even length");
    dtype = DType::u8;
    shape.back() /= 2;
    for (std::size_t axis = 0; axis + 1 < strides.size(); ++axis) strides[axis] /= 2;
  }

  void* data;
  DType dtype;
  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> strides;

 private:
  explicit ObjectLayout(const TensorView& view)
      : data(view.data),
        dtype(view.dtype),
        shape(view.shape.begin(), view.shape.end()),
        strides(view.strides.begin(), view.strides.end()) {}
};

}  // namespace shapefuzz

#undef SHAPEFUZZ_BACKEND_OF_THIS_FILE
#define SHAPEFUZZ_BACKEND_OF_THIS_FILE ::shapefuzz::TensorObjectBackend

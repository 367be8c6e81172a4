// Gives a test's tensors to launchers that take TVM-FFI's views.
#pragma once

#include <tvm/ffi/container/tensor.h>
#include <tvm/ffi/optional.h>

#include <vector>

#include <shapefuzz/dlpack.hpp>

// Calling this with a name returns a view that lasts as long as the object does.
class Tensors {
 public:
  explicit Tensors(shapefuzz::Call& call) : call_(call) {}

  tvm::ffi::TensorView operator()(const char* name) {
    return kept_.emplace_back(shapefuzz::dl_tensor(call_, name)).get();
  }

  tvm::ffi::Optional<tvm::ffi::TensorView> optional(const char* name) {
    if (!call_.has(name)) return std::nullopt;
    return (*this)(name);
  }

  // Returns a dense tensor on the device, with these floats or integers.
  template <class T>
  tvm::ffi::TensorView of(const std::vector<T>& values, std::vector<int64_t> shape) {
    T* data = call_.scratch<T>(values.size());
    cudaMemcpy(data, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
    const int rank = shape.size();
    shape.resize(2 * rank, 1);  // The strides follow the sizes.
    for (int i = rank - 1; i > 0; --i) shape[rank + i - 1] = shape[rank + i] * shape[i];
    int64_t* sizes = layouts_.emplace_back(std::move(shape)).data();
    const DLDataType type = {std::is_integral_v<T> ? kDLInt : kDLFloat, 8 * sizeof(T), 1};
    const DLTensor tensor = {data, {kDLCUDA, 0}, rank, type, sizes, sizes + rank};
    return kept_.emplace_back(std::make_shared<DLTensor>(tensor)).get();
  }

  template <class T>
  tvm::ffi::TensorView zeros(int64_t count) {
    return of(std::vector<T>(count), {count});
  }

 private:
  shapefuzz::Call& call_;
  std::vector<std::shared_ptr<DLTensor>> kept_;
  std::vector<std::vector<int64_t>> layouts_;
};

// Reads a tensor of indices or lengths, whether it is i32 or i64.
#pragma once

#include "kernels/common/dims.hpp"

namespace kernels {

class Indices {
 public:
  Indices() = default;
  explicit Indices(const TensorView& tensor)
      : data_(tensor.data), is_wide_(tensor.dtype == DType::i64) {}

  KERNELS_HOST_DEVICE bool is_present() const { return data_ != nullptr; }

  KERNELS_HOST_DEVICE int64_t operator[](int64_t position) const {
    return is_wide_ ? static_cast<const int64_t*>(data_)[position]
                    : static_cast<const std::int32_t*>(data_)[position];
  }

  // Counts a negative index from the back of an axis of this extent.
  KERNELS_HOST_DEVICE int64_t wrapped(int64_t position, int64_t extent) const {
    const int64_t index = (*this)[position];
    return index < 0 ? index + extent : index;
  }

 private:
  const void* data_ = nullptr;
  bool is_wide_ = false;
};

// Rejects the call unless each element is in lowest..=highest. The tensor is in host memory.
inline void check_range(Call& call, const TensorView& tensor, int64_t lowest, int64_t highest) {
  const Indices values(tensor);
  for (int64_t position = 0; position < tensor.elements; ++position) {
    if (values[position] < lowest || values[position] > highest) {
      call.reject("an index or a length is out of range");
    }
  }
}

}  // namespace kernels

// A tensor's values, always in row-major order, and how a kernel is to find them in memory.
#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <string>
#include <string_view>

#include "core/tensor/dtypes.hpp"
#include "core/tensor/shape.hpp"
#include "support/base/buffer.hpp"

namespace shapefuzz {

struct TensorType {
  DType dtype = DType::f32;
  Shape shape;

  bool operator==(const TensorType&) const = default;
};

std::string to_text(const TensorType& type);  // "f32[2, 3]"

// In elements.
struct Layout {
  Strides strides;     // Empty if the tensor is dense.
  int64_t offset = 0;  // From an aligned address.

  bool operator==(const Layout&) const = default;
};

class Tensor : public TensorType {
 public:
  Layout layout;

  // The values are unset, and have no memory until `allocate` is called.
  static Tensor declared(DType dtype, const Shape& shape);
  static Tensor unset(DType dtype, const Shape& shape);
  static Tensor zeros(DType dtype, const Shape& shape);
  static Tensor list(std::span<const int64_t> values, DType dtype = DType::i64);
  static Tensor scalar(int64_t value, DType dtype = DType::i64);

  void allocate();
  bool has_values() const {
    return bytes_.size() == static_cast<std::size_t>(size()) * size_of(dtype);
  }

  int rank() const { return shape.rank(); }
  int64_t dim(int64_t axis) const { return shape[axis]; }
  int64_t size() const { return shape.elements(); }

  std::span<const std::byte> bytes() const { return bytes_; }
  std::byte* element(int64_t position) { return bytes_.data() + position * size_of(dtype); }
  const std::byte* element(int64_t position) const {
    return bytes_.data() + position * size_of(dtype);
  }
  template <class T>
  std::span<T> as() {
    return {reinterpret_cast<T*>(bytes_.data()), bytes_.size() / sizeof(T)};
  }
  template <class T>
  std::span<const T> as() const {
    return {reinterpret_cast<const T*>(bytes_.data()), bytes_.size() / sizeof(T)};
  }

  // `real` and `set_real` serve every dtype; `integer` is for those that are not floats.
  double real(int64_t position) const;
  int64_t integer(int64_t position) const {
    return with_integer_storage(dtype, [&]<class T>() -> int64_t { return as<T>()[position]; });
  }
  Buffer<int64_t> integers() const;
  void set_real(int64_t position, double value);
  void set_integer(int64_t position, int64_t value);
  // From a tensor of the same dtype.
  void copy_element(int64_t position, const Tensor& source, int64_t source_position) {
    copy_bytes(element(position), source.element(source_position), size_of(dtype));
  }
  static void copy_bytes(std::byte* to, const std::byte* from, int element_size) {
    // Constant sizes, so that each is a single move and not a call into ASan.
    switch (element_size) {
      case 1: std::memcpy(to, from, 1); break;
      case 2: std::memcpy(to, from, 2); break;
      case 4: std::memcpy(to, from, 4); break;
      default: std::memcpy(to, from, 8);
    }
  }

  std::string element_text(int64_t position) const;
  // Whether there are elements, and all have the same bits.
  bool is_uniform() const;
  bool is_finite() const;

  Strides strides() const {
    return layout.strides.rank() == 0 ? dense_strides(shape) : layout.strides;
  }
  bool is_dense() const;
  // Whether no two elements share an address.
  bool is_free_of_overlap() const;
  // Elements from the first to the last in memory, gaps included. Saturates.
  int64_t extent() const;

  bool operator==(const Tensor&) const = default;

 private:
  Buffer<std::byte> bytes_;
};

// Sets each element of an integer tensor to `value_at(position)`.
template <class Function>
void fill_integers(Tensor& tensor, Function value_at) {
  with_integer_storage(tensor.dtype, [&]<class T>() {
    int64_t position = 0;
    for (T& value : tensor.as<T>()) value = static_cast<T>(value_at(position++));
  });
}

// In bytes: the largest tensor's values, and room for a header.
inline constexpr std::size_t largest_tensor_file = sizeof(double) * max_elements + (1 << 20);

// Allocates the tensor. There must be as many bytes as it takes; any but 0 is a true bool.
void fill_from_bytes(Tensor& tensor, std::string_view bytes);

}  // namespace shapefuzz

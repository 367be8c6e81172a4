// Defines a tensor. Its values are always stored densely in row-major order. Its layout only says
// how they are to be placed in memory when a kernel is called.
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

// How a kernel sees a tensor in memory. The strides and the offset are in elements.
struct Layout {
  Strides strides;     // Empty if the tensor is dense.
  int64_t offset = 0;  // From an aligned address.

  Strides strides_for(const Shape& shape) const {
    return strides.rank() == 0 ? dense_strides(shape) : strides;
  }
  bool operator==(const Layout&) const = default;
};

class Tensor : public TensorType {
 public:
  Layout layout;

  // declared() makes a tensor with no storage until allocate() is called. unset() allocates
  // storage, but leaves it uninitialized.
  static Tensor declared(DType dtype, const Shape& shape);
  static Tensor declared(const TensorType& type, const Layout& layout);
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

  // These access an element by its row-major position. integer() and integers() require a dtype
  // that is not a float, and the others take any dtype.
  double real(int64_t position) const;
  int64_t integer(int64_t position) const {
    return with_integer_storage(dtype, [&]<class T>() -> int64_t { return as<T>()[position]; });
  }
  Buffer<int64_t> integers() const;
  // Does the same for a tensor of any type, or returns nothing if a float is not a small integer.
  std::optional<Buffer<int64_t>> whole_numbers() const;
  void set_real(int64_t position, double value);
  void set_integer(int64_t position, int64_t value);
  // Copies one element from a tensor of the same dtype.
  void copy_element(int64_t position, const Tensor& source, int64_t source_position) {
    copy_bytes(element(position), source.element(source_position), size_of(dtype));
  }
  static void copy_bytes(std::byte* to, const std::byte* from, int element_size) {
    // With a constant size, each memcpy compiles to a single move and not to a call that ASan
    // intercepts.
    switch (element_size) {
      case 1: std::memcpy(to, from, 1); break;
      case 2: std::memcpy(to, from, 2); break;
      case 4: std::memcpy(to, from, 4); break;
      default: std::memcpy(to, from, 8);
    }
  }

  std::string element_text(int64_t position) const;
  // Whether the tensor is not empty and all its elements have the same bits.
  bool is_uniform() const;
  bool is_finite() const;

  Strides strides() const { return layout.strides_for(shape); }
  bool is_dense() const;
  // Whether the strides give each element its own address. Axes that interleave count as
  // overlapping, even if no two elements collide.
  bool is_free_of_overlap() const;
  // Returns the number of elements from the first to the last in memory, including gaps. Returns
  // INT64_MAX if a stride is beyond the limit.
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

// The size limit for a tensor's file, in bytes: the largest tensor's values, and room for a header.
inline constexpr std::size_t max_tensor_file_bytes = sizeof(double) * max_elements + (1 << 20);

// A Tensor holds each element of a 4-bit type in a byte. These convert to and from the packed form
// that kernels and ONNX use. `tensor` must be allocated.
void pack_nibbles(std::span<const std::byte> elements, std::span<std::byte> packed);
void unpack_nibbles(std::span<const std::byte> packed, Tensor& tensor);

// Allocates the tensor and copies `bytes` into it, which must be exactly its size in a kernel's
// memory. For a bool tensor, any byte but 0 becomes 1.
void fill_from_bytes(Tensor& tensor, std::string_view bytes);

// Returns a tensor of this shape, filled with the elements of `period` again and again.
Tensor repeated(const Tensor& period, const Shape& shape);
// If a long tensor only repeats a few values, this returns them.
std::optional<Tensor> pattern_of(const Tensor& tensor);

}  // namespace shapefuzz

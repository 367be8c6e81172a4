// Defines Values<T>, the tensor of numbers that formulas read and return, and ways to compute one.
#pragma once

#include <span>
#include <type_traits>

#include "core/tensor/tensor.hpp"
#include "oracles/numbers/allowances.hpp"
#include "oracles/numbers/exact_int.hpp"

namespace shapefuzz {

// An element of an input that is only moved, and must come back bit for bit.
struct Element {
  const std::byte* bytes;
};

// A line is the elements along one axis, at one index of the other axes. This gives their row-major
// positions. Column 1 of a [2, 3] matrix is {1, 3, 2}, which is positions 1 and 4.
struct Line {
  int64_t first;
  int64_t stride;
  int64_t length;

  int64_t operator[](int64_t step) const { return first + step * stride; }
};

// Calls `visit(line)` for each line along `axis`.
template <class Visit>
void for_each_line(const Shape& shape, int axis, const Visit& visit) {
  const int64_t outer = shape.slice(0, axis).elements();
  const int64_t inner = shape.from(axis + 1).elements();
  for (int64_t before = 0; before < outer; ++before) {
    for (int64_t after = 0; after < inner; ++after)
      visit(Line{before * shape[axis] * inner + after, inner, shape[axis]});
  }
}

// A tensor in row-major order. T is Real (a float with an error bound), ExactInt (an integer that
// tracks overflow) or Element. The tensor either holds computed numbers, or is a view of an input.
// A formula cannot tell the two apart, so one formula's result can be another's input.
template <class T>
class Values {
 public:
  // Makes a view, which borrows the tensor and takes no memory. Each element is converted to T
  // when it is read, using arithmetic(): the precision that the kernel is allowed to compute in.
  explicit Values(const Tensor& tensor);
  explicit Values(Tensor&&) = delete;
  // Holds zeros.
  explicit Values(const Shape& shape);

  const Shape& shape() const { return shape_; }
  int64_t dim(int64_t axis) const { return shape_[axis]; }
  int rank() const { return shape_.rank(); }
  int64_t size() const { return size_; }

  [[gnu::always_inline]] T operator[](int64_t position) const {
    return tensor_ == nullptr ? numbers_[position] : read(position);
  }
  // Returns the element at an index of this tensor, or of any shape that it broadcasts to.
  [[gnu::always_inline]] T operator[](const Index& at) const {
    const int64_t* own_axes = at.end() - rank();
    int64_t position = 0;
    for (int axis = 0; axis < rank(); ++axis) position += own_axes[axis] * strides_[axis];
    return (*this)[position];
  }
  // Each copies the numbers of one line, which is quicker than reading them one by one.
  Buffer<T> along(const Line& line) const;
  void copy_line(const Line& line, T* to) const;
  // Returns a copy that holds its numbers, and so can be changed.
  Values copy() const;
  // Returns copy(), which is quicker than a view to read many times. Above 2^20 elements, a view
  // stays a view, to save memory.
  Values cached() const;

  // Returns the numbers of a tensor that holds them. A view has none.
  std::span<T> numbers() { return numbers_; }
  std::span<const T> numbers() const { return numbers_; }
  void set(int64_t position, const T& number) { numbers_[position] = number; }
  // Gives the same numbers another shape.
  void reshape(const Shape& shape);

  // Returns the tensor that this is a view of, so that a fast path can read it directly. Returns
  // null if this is not a view, or if reading an element may add a rounding error to its bound.
  const Tensor* exact_input() const {
    return tensor_ == nullptr || needs_rounding() ? nullptr : tensor_;
  }

 private:
  // Whether the input's type is wider than the arithmetic, as an f64 or an integer is for f32.
  // The product is about 1 for the arithmetic's own type, and 0 for an integer.
  bool needs_rounding() const {
    return std::is_same_v<T, Real> && input_roundoff_ * arithmetic().exact_limit <= 0.5;
  }

  [[gnu::always_inline]] T read(int64_t position) const {
    if constexpr (std::is_same_v<T, Element>) {
      return {tensor_->element(position)};
    } else if constexpr (std::is_same_v<T, ExactInt>) {
      return tensor_->integer(position);
    } else {
      const double value =
          tensor_->dtype == DType::f32 ? tensor_->as<float>()[position] : tensor_->real(position);
      return read_input(value, needs_rounding());
    }
  }

  Shape shape_;
  // An axis of length 1 has a stride of 0, which makes it broadcast.
  Strides strides_;
  int64_t size_;
  Buffer<T> numbers_;
  const Tensor* tensor_ = nullptr;
  double input_roundoff_ = 0;
};

// Makes a tensor whose element at each index is `number_at(index)`.
template <class Function>
auto compute(const Shape& shape, const Function& number_at) {
  Values<std::decay_t<std::invoke_result_t<Function, const Index&>>> result(shape);
  int64_t position = 0;
  for_each_index(shape, [&](const Index& at) { result.set(position++, number_at(at)); });
  return result;
}

// Makes a tensor whose element at each row-major position is `number_at(position)`.
template <class Function>
auto compute_flat(const Shape& shape, const Function& number_at) {
  Values<std::decay_t<std::invoke_result_t<Function, int64_t>>> result(shape);
  for (int64_t position = 0; position < result.size(); ++position)
    result.set(position, number_at(position));
  return result;
}

// Applies `function` to each element.
template <class Function, class T>
Values<T> elementwise(const Function& function, const Values<T>& x) {
  return compute_flat(x.shape(), [&](int64_t at) -> T { return function(x[at]); });
}

// Replaces each line along `axis` with `function(line)`, which has the same length.
template <class Function, class T>
Values<T> linewise(const Function& function, const Values<T>& x, int axis) {
  Values<T> y(x.shape());
  if (y.size() == 0) return y;
  for_each_line(x.shape(), axis, [&](const Line& line) {
    const Buffer<T> result = function(x.along(line));
    for (int64_t i = 0; i < line.length; ++i) y.set(line[i], result[i]);
  });
  return y;
}

}  // namespace shapefuzz

// What references are written with. A reference reads inputs through Values and returns
// `tabulate(type, element)`, where an element is one of:
//   Element  a copy of an input's element, which must come back bit for bit
//   Real     a float result, with its bound
//   Whole    an integer result; if any overflows, the case is unspecified
//   AnyOf    an integer result for which the specification allows several values
#pragma once

#include <type_traits>

#include <shapefuzz/real.hpp>

#include "oracles/framework/operator.hpp"
#include "oracles/framework/shape_rules.hpp"
#include "oracles/numbers/arithmetic.hpp"
#include "oracles/numbers/whole.hpp"
#include "support/base/vectorized.hpp"

namespace shapefuzz {

struct Element {
  const std::byte* bytes;
};

struct AnyOf {
  int64_t usual;
  IntegerRange allowed = {usual, usual};
};

// An input's elements, by row-major position or by index. It borrows the tensor.
template <class T>
class Values {
 public:
  explicit Values(const Tensor& tensor) : Values(tensor, dense_strides(tensor.shape)) {}
  // To be read with the indices of a shape that it is broadcast to.
  Values(const Tensor& tensor, int rank) : Values(tensor, broadcast_strides(tensor.shape, rank)) {}

  T operator[](int64_t position) const {
    if constexpr (std::is_same_v<T, Element>) {
      return {tensor_.element(position)};
    } else {
      return numbers_[position];
    }
  }
  T operator[](const Index& at) const { return (*this)[offset_of(at, strides_)]; }

  const T* data() const { return numbers_.data(); }
  std::span<const T> run(int64_t first, int64_t count) const {
    return std::span(numbers_).subspan(first, count);
  }

  const Shape& shape() const { return tensor_.shape; }
  int64_t dim(int64_t axis) const { return tensor_.dim(axis); }
  int rank() const { return tensor_.rank(); }
  const Strides& strides() const { return strides_; }

 private:
  Values(const Tensor& tensor, const Strides& strides);

  const Tensor& tensor_;
  Strides strides_;
  Buffer<T> numbers_;
};

// An output that is filled in any order. Every element must be set.
template <class T>
class Output {
 public:
  explicit Output(const TensorType& type);

  void set(int64_t position, const T& element) {
    if constexpr (std::is_same_v<T, Element>) {
      Tensor::copy_bytes(tensor_.exact.element(position), element.bytes,
                         size_of(tensor_.exact.dtype));
    } else if constexpr (std::is_same_v<T, Real>) {
      tensor_.estimates[position] = {
          element.value(), arithmetic.is_in_doubt ? Real::unbounded : element.final_bound()};
    } else if constexpr (std::is_same_v<T, AnyOf>) {
      tensor_.exact.set_integer(position, element.usual);
      if (element.allowed.low < element.allowed.high)
        leeway_.emplace_back(position, element.allowed);
    } else {
      is_defined_ = is_defined_ && element.is_defined();
      tensor_.exact.set_integer(position, element.value());
    }
  }

  // Sets `count` elements at once, to those of an input from `first` on.
  void set_run(int64_t position, Element first, int64_t count) {
    std::copy_n(first.bytes, count * size_of(tensor_.exact.dtype), tensor_.exact.element(position));
  }

  Expected finish();

 private:
  ExpectedTensor tensor_;
  bool is_defined_ = true;
  Buffer<std::pair<int64_t, IntegerRange>> leeway_;
};

template <class Function>
Expected tabulate(const TensorType& type, const Function& element_at) {
  Output<std::decay_t<std::invoke_result_t<Function, const Index&>>> output(type);
  int64_t position = 0;
  for_each_index(type.shape, [&](const Index& at) { output.set(position++, element_at(at)); });
  return output.finish();
}

// The same, by row-major position.
template <class Function>
Expected tabulate_flat(const TensorType& type, const Function& element_at) {
  Output<std::decay_t<std::invoke_result_t<Function, int64_t>>> output(type);
  for (int64_t position = 0, size = type.shape.elements(); position < size; ++position)
    output.set(position, element_at(position));
  return output.finish();
}

// A float tensor's elements, broadcast to `shape`.
Buffer<double> widened(const Tensor& tensor, const Shape& shape);

// A function of one element of each input. They have the output's float type, and broadcast to it.
// The loop is vectorised if `function` can be inlined.
template <class Function, class... Tensors>
Expected tabulate_reals(const TensorType& type, const Function& function,
                        const Tensors&... inputs) {
  Output<Real> output(type);
  [&](const auto&... values) {
    vectorized([&, size = type.shape.elements()] {
      for (int64_t position = 0; position < size; ++position) [[clang::always_inline]]
        output.set(position, function(Real::input(values[position])...));
    });
  }(widened(inputs, type.shape)...);
  return output.finish();
}

// Calls `reference.operator()<T>()` with Real for a float dtype, and Whole for the others.
template <class Reference>
Expected with_numbers_of(DType dtype, const Reference& reference) {
  return is_float(dtype) ? reference.template operator()<Real>()
                         : reference.template operator()<Whole>();
}

// The elements along one axis, for each index of the other axes.
struct Line {
  int64_t first;
  int64_t stride;
  int64_t length;

  int64_t operator[](int64_t step) const { return first + step * stride; }
};

template <class Visit>
void for_each_line(const Shape& shape, int axis, const Visit& visit) {
  const int64_t outer = shape.slice(0, axis).elements();
  const int64_t inner = shape.from(axis + 1).elements();
  for (int64_t before = 0; before < outer; ++before) {
    for (int64_t after = 0; after < inner; ++after)
      visit(Line{before * shape[axis] * inner + after, inner, shape[axis]});
  }
}

// The elements of `source` at `first + offset_of(at, strides)`, for each index of `view`.
Expected copy_strided(const Tensor& source, const TensorType& type, const Shape& view,
                      const Strides& strides, int64_t first = 0);

// The elements of `source`, taken to have the shape `view`, with its axes put in that order.
Expected copy_transposed(const Tensor& source, const TensorType& type, const Shape& view,
                         std::span<const int64_t> order);

// Whether a kernel may read this input, which is not zero, as zero.
inline bool may_be_flushed(double value) {
  return value != 0 && std::fabs(value) < arithmetic.flush_below;
}

}  // namespace shapefuzz

// Builds the Expected that a reference returns, one element at a time. An element is one of:
//   Element   a copy of an input's element, which must come back bit for bit
//   Real      a float result, with its bound
//   ExactInt  an integer result; if any overflows, the case is unspecified
//   AnyOf     an integer result for which the specification allows several values
#pragma once

#include <type_traits>

#include "oracles/framework/expected.hpp"
#include "oracles/framework/values.hpp"

namespace shapefuzz {

// An integer result with several right values. `AnyOf{2, {2, 3}}` expects 2, and also accepts 3.
struct AnyOf {
  int64_t usual;
  IntegerRange allowed = {usual, usual};
};

// Allows both integers around `x`, for a specification that does not say which way to round.
AnyOf either_neighbour(const Real& x);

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
          element.value(), reference_state.is_in_doubt ? Real::unbounded : element.final_bound()};
    } else if constexpr (std::is_same_v<T, AnyOf>) {
      tensor_.exact.set_integer(position, element.usual);
      tensor_.ranges[position] = element.allowed;
    } else {
      is_defined_ = is_defined_ && element.is_defined();
      tensor_.exact.set_integer(position, element.value());
    }
  }

  // Sets `count` elements at once, to those of an input from `first` on.
  void set_run(int64_t position, Element first, int64_t count) {
    std::copy_n(first.bytes, count * size_of(tensor_.exact.dtype), tensor_.exact.element(position));
  }

  // Returns the filled output. If an ExactInt was undefined, the case is out of contract instead.
  Expected finish();

 private:
  ExpectedTensor tensor_;
  bool is_defined_ = true;
};

// Makes an output whose element at each index is `element_at(index)`.
template <class Function>
Expected tabulate(const TensorType& type, const Function& element_at) {
  Output<std::decay_t<std::invoke_result_t<Function, const Index&>>> output(type);
  int64_t position = 0;
  for_each_index(type.shape, [&](const Index& at) { output.set(position++, element_at(at)); });
  return output.finish();
}

// Makes an output whose element at each row-major position is `element_at(position)`.
template <class Function>
Expected tabulate_flat(const TensorType& type, const Function& element_at) {
  Output<std::decay_t<std::invoke_result_t<Function, int64_t>>> output(type);
  for (int64_t position = 0, size = type.shape.elements(); position < size; ++position)
    output.set(position, element_at(position));
  return output.finish();
}

// Makes an integer output from estimates, each rounded to nearest. An element whose bound is 0.5 or
// more may be any integer that its interval rounds to. If one does not fit the type, the case is
// out of contract.
Expected rounded_to_integers(const TensorType& type, std::span<const Estimate> estimates);

// Makes an output of the numbers that a formula computed.
template <class T>
Expected tabulate(const TensorType& type, const Values<T>& values);

// Copies the elements of `source` at `first + offset_of(at, strides)`, for each index of `view`.
Expected copy_strided(const Tensor& source, const TensorType& type, const Shape& view,
                      const Strides& strides, int64_t first = 0);

// Copies `source`, read as if it had the shape `view`, so that axis i of the copy is axis
// `order[i]` of the view.
Expected copy_transposed(const Tensor& source, const TensorType& type, const Shape& view,
                         std::span<const int64_t> order);

}  // namespace shapefuzz

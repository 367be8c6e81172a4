#include "oracles/framework/tabulate.hpp"

#include "core/tensor/strided_copy.hpp"

namespace shapefuzz {
namespace {

// An input whose type is wider than the arithmetic is rounded as it is read.
Real rounded_input(double value) {
  const double rounding = Real(value).bound();
  return rounding == 0
             ? Real::input(value)
             : Real::within(value, rounding + arithmetic.underflow + Real::input(value).bound());
}

bool is_wider_than_arithmetic(DType dtype) {
  return !is_float(dtype) || format_of(dtype).unit_roundoff * arithmetic.exact_limit <= 0.5;
}

}  // namespace

template <class T>
Values<T>::Values(const Tensor& tensor, const Strides& strides)
    : tensor_(tensor), strides_(strides) {
  if constexpr (!std::is_same_v<T, Element>) {
    const auto read = [&]<class Stored>() {
      numbers_.resize(tensor.size());
      std::transform(tensor.as<Stored>().begin(), tensor.as<Stored>().end(), numbers_.begin(),
                     [](Stored value) { return T::input(value); });
    };
    if constexpr (std::is_same_v<T, Real>) {
      if (!is_wider_than_arithmetic(tensor.dtype)) {
        with_float_storage(tensor.dtype, read);
        return;
      }
      numbers_.resize(tensor.size());
      for (int64_t position = 0; position < numbers_.size(); ++position)
        numbers_[position] = rounded_input(tensor.real(position));
    } else {
      with_integer_storage(tensor.dtype, read);
    }
  }
}

template <class T>
Output<T>::Output(const TensorType& type)
    : tensor_{.exact = Tensor::declared(type.dtype, type.shape)} {
  if constexpr (std::is_same_v<T, Real>) {
    tensor_.estimates.resize(type.shape.elements());
  } else {
    tensor_.exact.allocate();
  }
}

template <class T>
Expected Output<T>::finish() {
  if (!is_defined_) return out_of_contract("an integer overflows, or is divided by zero");
  Expected expected;
  expected.outputs.push_back(std::move(tensor_));
  if (leeway_.empty()) return expected;
  expected.also_allowed = [leeway = std::move(leeway_)](std::span<const Tensor> actual,
                                                        int output) {
    ElementFlags flags(actual[output].size(), 0);
    for (const auto& [position, allowed] : leeway)
      flags[position] = allowed.contains(actual[output].integer(position));
    return flags;
  };
  return expected;
}

template class Values<Element>;
template class Values<Real>;
template class Values<Whole>;
template class Output<Element>;
template class Output<Real>;
template class Output<Whole>;
template class Output<AnyOf>;

Expected copy_strided(const Tensor& source, const TensorType& type, const Shape& view,
                      const Strides& strides, int64_t first) {
  Tensor copy = Tensor::unset(type.dtype, type.shape);
  if (copy.size() > 0)
    copy_to_dense(copy.element(0), source.element(first), {type.dtype, view}, strides);
  return copy;
}

Expected copy_transposed(const Tensor& source, const TensorType& type, const Shape& view,
                         std::span<const int64_t> order) {
  return copy_strided(source, type, permuted(view, order), permuted(dense_strides(view), order));
}

Buffer<double> widened(const Tensor& tensor, const Shape& shape) {
  if (tensor.size() != shape.elements()) {
    const Expected expanded = copy_strided(tensor, {tensor.dtype, shape}, shape,
                                           broadcast_strides(tensor.shape, shape.rank()));
    return widened(expanded.outputs.front().exact, shape);
  }
  Buffer<double> values(tensor.size());
  with_float_storage(tensor.dtype, [&]<class Stored>() {
    vectorized([from = tensor.as<Stored>(), to = values.data()] {
      for (std::size_t position = 0; position < from.size(); ++position)
        to[position] = from[position];
    });
  });
  return values;
}

}  // namespace shapefuzz

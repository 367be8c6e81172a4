#include "oracles/reference.hpp"

namespace shapefuzz {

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
      if (is_float(tensor.dtype)) {
        with_float_storage(tensor.dtype, read);
        return;
      }
    }
    with_integer_storage(tensor.dtype, read);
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
  return expected;
}

template class Values<Element>;
template class Values<Real>;
template class Values<Whole>;
template class Output<Element>;
template class Output<Real>;
template class Output<Whole>;

bool all_within(const Tensor& integers, IntegerRange range) {
  return ValueLimits{.integers = range}.admits(integers);
}

Ruling check_flags(const Case& c, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    if (c.attr(name) != 0 && c.attr(name) != 1) return out_of_contract("a flag is neither 0 nor 1");
  }
  return {};
}

}  // namespace shapefuzz

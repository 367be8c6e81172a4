// Builds expected outputs from computed numbers, or from copies of an input's elements.

#include "oracles/framework/tabulate.hpp"

#include <algorithm>

#include <shapefuzz/vectorized.hpp>
#include "core/tensor/strided_copy.hpp"
#include "oracles/framework/shape_rules.hpp"

namespace shapefuzz {

AnyOf either_neighbour(const Real& x) {
  const auto whole = [](double value) {
    return static_cast<int64_t>(std::clamp(value, -0x1p63, 0x1.fffffffffffffp62));
  };
  return {whole(x.value()),
          {whole(std::floor(x.value() - x.bound())), whole(std::ceil(x.value() + x.bound()))}};
}

template <class T>
Output<T>::Output(const TensorType& type)
    : tensor_{.exact = Tensor::declared(type.dtype, type.shape)} {
  if constexpr (std::is_same_v<T, Real>) {
    tensor_.estimates.resize(type.shape.elements());
  } else {
    tensor_.exact.allocate();
  }
  if constexpr (std::is_same_v<T, AnyOf>) tensor_.ranges.resize(type.shape.elements());
}

template <class T>
Expected Output<T>::finish() {
  if (!is_defined_) return out_of_contract("an integer overflows, or is divided by zero");
  Expected expected;
  const auto has_one_value = [](IntegerRange range) { return range.low == range.high; };
  if (std::ranges::all_of(tensor_.ranges, has_one_value)) tensor_.ranges.clear();
  expected.outputs.push_back(std::move(tensor_));
  return expected;
}

template class Output<Element>;
template class Output<Real>;
template class Output<ExactInt>;
template class Output<AnyOf>;

Expected rounded_to_integers(const TensorType& type, std::span<const Estimate> estimates) {
  const IntegerRange limits = range_of(type.dtype);
  const auto whole = [](double value) {
    return std::fabs(value) < 0x1p62 ? static_cast<int64_t>(value)
           : value < 0               ? INT64_MIN
                                     : INT64_MAX;
  };
  Output<AnyOf> output(type);
  for (int64_t at = 0; at < std::ssize(estimates); ++at) {
    const auto [value, bound] = estimates[at];
    if (!(std::fabs(value) < 0x1p62) || !limits.contains(std::llround(value)))
      return out_of_contract("an integer result does not fit its type");
    const IntegerRange reach = {whole(std::ceil(value - bound - 0.5)),
                                whole(std::floor(value + bound + 0.5))};
    output.set(
        at, bound < 0.5 ? AnyOf{std::llround(value)} : AnyOf{std::llround(value), reach & limits});
  }
  return output.finish();
}

template <class T>
Expected tabulate(const TensorType& type, const Values<T>& values) {
  SHAPEFUZZ_ASSERT(values.shape() == type.shape);
  const std::span<const T> numbers = values.numbers();
  if (std::ssize(numbers) < values.size()) return tabulate(type, values.copy());
  if constexpr (std::is_same_v<T, Real>) {
    if (!is_float(type.dtype))
      return rounded_to_integers(type,
                                 tabulate({DType::f64, type.shape}, values).outputs[0].estimates);
  }
  Output<T> output(type);
  vectorized([&] {
    for (int64_t at = 0; at < std::ssize(numbers); ++at) output.set(at, numbers[at]);
  });
  return output.finish();
}

template Expected tabulate(const TensorType&, const Values<Real>&);
template Expected tabulate(const TensorType&, const Values<ExactInt>&);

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

}  // namespace shapefuzz

#include "oracles/reference.hpp"

#include "core/strided_copy.hpp"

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
    Verdicts verdicts(actual[output].size(), 0);
    for (const auto& [position, allowed] : leeway)
      verdicts[position] = allowed.contains(actual[output].integer(position));
    return verdicts;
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

bool all_within(const Tensor& integers, IntegerRange range) {
  return ValueLimits{.integers = range}.admits(integers);
}

Ruling check_scalar(const Case& c, std::size_t input) {
  if (!c.has_input(input) || c.input(input).rank() == 0) return {};
  return c.input(input).size() == 1 ? out_of_contract("a scalar parameter has a rank above 0")
                                    : invalid("a scalar parameter does not hold one value");
}

Ruling check_list(const Case& c, std::size_t input) {
  if (!c.has_input(input) || c.input(input).rank() == 1) return {};
  return invalid("a parameter is not a list");
}

Ruling check_axes(const Case& c, std::size_t input) {
  const int rank = c.input(0).rank();
  Ruling ruling = check_list(c, input);
  Shape uses = Shape::filled(rank, 0);
  for (const int64_t axis : c.integers(input)) {
    if (!normalize_axis(axis, rank)) return invalid("an axis is out of range");
    if (uses[wrap(axis, rank)]++ > 0) ruling = ruling & out_of_contract("an axis is repeated");
  }
  return ruling;
}

Domain domain_of_products(DType dtype, int64_t terms) {
  if (is_float(dtype)) return {.decidable = RealRange{-1e15, 1e15}};
  const double root =
      std::sqrt(static_cast<double>(range_of(dtype).high) / static_cast<double>(terms + 1));
  return {.defined = RealRange{-root, root}};
}

Buffer<int64_t> draw_axes(Choices& choose, int rank) {
  Buffer<int64_t> axes;
  for (int axis = 0; axis < rank; ++axis) {
    if (choose.chance(rank == 1 ? 85 : 50)) axes.push_back(choose.either_sign(axis, rank));
  }
  if (choose.chance(25)) std::reverse(axes.begin(), axes.end());
  return axes;
}

Ruling check_flags(const Case& c, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    if (c.attr(name) != 0 && c.attr(name) != 1) return out_of_contract("a flag is neither 0 nor 1");
  }
  return {};
}

}  // namespace shapefuzz

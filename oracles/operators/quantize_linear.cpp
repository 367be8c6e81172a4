// ONNX QuantizeLinear and DequantizeLinear: y = saturate(round(x / scale) + zero_point), and
// y = (x - zero_point) * scale. There is one scale for the tensor, one for each index of `axis`, or
// one for each block of `block_size` elements along `axis`.

#include "oracles/operators/quantization.hpp"
#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

enum Input : std::uint8_t { data, scale, zero_point };

constexpr DTypeSet stored_types = quantized_types | DTypeSet{DType::i16, DType::u16};
constexpr DTypeSet real_types = {DType::f32, DType::f16, DType::bf16};

// Draws the attributes and x, and returns the shape of the scale.
Shape draw_data(Choices& choose, Draft& draft) {
  enum Granularity : std::uint8_t { per_tensor, per_axis, per_block };
  const auto granularity = static_cast<Granularity>(choose.weighted({4, 3, 3}));
  const Shape shape = choose.shape({.min_rank = granularity == per_tensor ? 0 : 1});
  draft.input(shape);
  if (granularity == per_tensor) return {};
  const int64_t axis = choose.axis(shape.rank());
  const int along = static_cast<int>(wrap(axis, shape.rank()));
  draft.attr("axis", axis);
  if (granularity == per_axis) return {shape[along]};
  const auto block_size = choose.one_of<int64_t>({2, 3, 16, 32, 128});
  draft.attr("block_size", block_size);
  return shape.with(along, block_count(shape[along], block_size));
}

void draw(Choices& choose, Draft& draft) {
  const Shape scales = draw_data(choose, draft);
  real_types.contains(draft.dtype) ? draft.input_of_like_type(scales, choose) : draft.input(scales);
  if (choose.chance(75)) draft.input(scales);
}

bool is_per_tensor(const Case& c) {
  return c.attr("block_size") == 0 && c.input(scale).rank() <= 1 && c.input(scale).size() == 1;
}

Validity check_scales(const Case& c) {
  const Shape& shape = c.input(data).shape;
  const Shape& scales = c.input(scale).shape;
  if (c.has_input(zero_point) && c.input(zero_point).shape != scales &&
      !(is_per_tensor(c) && c.input(zero_point).shape.rank() <= 1 &&
        c.input(zero_point).size() == 1))
    return invalid("the zero point and the scale differ in shape");
  if (is_per_tensor(c)) return {};
  const std::optional<int> axis = normalize_axis(c.attr("axis"), shape.rank());
  if (!axis) return invalid("the axis is out of range");
  const int64_t block_size = c.attr("block_size");
  if (block_size < 0) return invalid("block_size is negative");
  const Shape wanted = block_size == 0 ? Shape{shape[*axis]}
                                       : shape.with(*axis, block_count(shape[*axis], block_size));
  return scales == wanted ? Validity() : invalid("the shape of the scale does not suit x");
}

// Returns the type that an attribute names, or `otherwise` if it is absent or 0.
std::optional<DType> type_or(const Case& c, std::string_view name, DType otherwise) {
  return c.has_attr(name) && c.attr(name) != 0 ? dtype_of_onnx_number(c.attr(name)) : otherwise;
}

std::optional<DType> precision_of(const Case& c) {
  const DType dtype = c.input(scale).dtype;
  return type_or(c, "precision", real_types.contains(dtype) ? dtype : DType::f32);
}

Inferred infer_quantized(const Case& c) {
  if (const Validity validity = check_scales(c); !validity.is_defined()) return validity;
  const DType implied = c.has_input(zero_point) ? c.input(zero_point).dtype : DType::u8;
  const std::optional<DType> dtype = type_or(c, "output_dtype", implied);
  if (!dtype) return out_of_contract("output_dtype is a type that shapefuzz does not have");
  if (!stored_types.contains(*dtype) || (c.has_input(zero_point) && dtype != implied))
    return invalid("output_dtype is not a quantized type, or not that of the zero point");
  if (!float_types.contains(precision_of(c).value_or(DType::boolean)))
    return out_of_contract("precision is not a float type");
  return {TensorType{*dtype, c.input(data).shape}, check_flags(c, {"saturate"})};
}

Inferred infer_dequantized(const Case& c) {
  if (const Validity validity = check_scales(c); !validity.is_defined()) return validity;
  const std::optional<DType> dtype = type_or(c, "output_dtype", c.input(scale).dtype);
  if (!dtype || !real_types.contains(*dtype)) return invalid("the output's type is not a float");
  return TensorType{*dtype, c.input(data).shape};
}

// Floats and i32 have a zero point only for the sake of form, and it is meant to be 0.
Domain zero_point_domain(const Case& c) {
  const DType dtype = c.input(zero_point).dtype;
  if (is_float(dtype) || dtype == DType::i32) return {.defined = RealRange{0, 0}};
  return {.is_quantized = true};
}

// Scales are drawn so that x spreads over the output's range, and some of it saturates.
Domain domain_of_quantizing(const Case& c, int input) {
  if (input == data) return {.decidable = RealRange{-1e4, 1e4}};
  if (input == zero_point) return zero_point_domain(c);
  const double size = typical_size(c.input(data));
  return scale_domain({size / 128, size / 2});
}

Domain domain_of_dequantizing(const Case& c, int input) {
  if (input == data) return {.is_quantized = c.input(data).dtype != DType::i32};
  return input == scale ? scale_domain() : zero_point_domain(c);
}

// Computes each element as `function(x, scale, zero point)`.
template <class T, class Function>
Values<T> with_each_scale(const Case& c, const Inputs<T>& in, const Function& function) {
  const bool has_one = is_per_tensor(c);
  const int axis = has_one ? 0 : axis_of(c);
  const int64_t block_size = c.attr("block_size");
  const Strides strides = dense_strides(in[scale].shape());
  return compute(in[data].shape(), [&](const Index& at) -> T {
    int64_t position = has_one ? 0 : at[axis];
    if (block_size > 0) position = offset_of(at.with(axis, at[axis] / block_size), strides);
    return function(in[data][at], in[scale][position],
                    c.has_input(zero_point) ? in[zero_point][position] : T());
  });
}

// Returns x / step, computed in `precision`. Dividing by a power of two is exact however a kernel
// does it, so there the kernel must break ties as the specification says.
template <class T>
T quotient(const T& x, const T& step, DType precision) {
  const T dividend = maybe_rounded(x, precision);
  const T divisor = maybe_rounded(step, precision);
  const double value = x.value() / step.value();
  const bool is_exact = dividend.bound() == 0 && divisor.bound() == 0 &&
                        step.value() == std::exp2(std::logb(step.value())) &&
                        round_to(precision, value) == value;
  return is_exact ? T::input(value) : stored(dividend / divisor);
}

const auto quantize = on_floats([]<class T>(const Case& c, const Inputs<T>& in, OutputTypes out) {
  const DType precision = *precision_of(c);
  const bool saturates = c.attr("saturate") != 0;
  return with_each_scale(c, in, [&](const T& x, const T& step, const T& zero) {
    const T steps = quotient(x, step, precision);
    return is_float(out[0].dtype) ? cast_to(steps + zero, out[0].dtype, saturates)
                                  : quantized(steps, zero, out[0].dtype);
  });
});

const auto dequantize = on_floats([]<class T>(const Case& c, const Inputs<T>& in, OutputTypes out) {
  return with_each_scale(c, in, [&](const T& x, const T& step, const T& zero) {
    return after_several_steps(stored(x - zero) * maybe_rounded(step, out[0].dtype));
  });
});

const bool registered = register_operators({
    with_scales(
        {.name = "QuantizeLinear",
         .inputs = {{"x", real_types | DTypeSet{DType::i32}},
                    {"y_scale", scale_types | DTypeSet{DType::i32}, TypeGroup::own},
                    {"y_zero_point", stored_types, TypeGroup::own, true}},
         .attributes = {axis_attribute("axis", 1), integer_attribute("block_size", 0),
                        dtype_attribute("output_dtype"), dtype_attribute("precision"),
                        integer_attribute("saturate", 1)},
         .draw = draw,
         .infer = infer_quantized,
         .domain = domain_of_quantizing,
         .arithmetic = [](const Case& c,
                          Arithmetic usual) { return also_rounding_to(usual, *precision_of(c)); }},
        {scale}, quantize),
    with_scales(
        {.name = "DequantizeLinear",
         .inputs = {{"x", stored_types | DTypeSet{DType::i32}},
                    {"x_scale", scale_types, TypeGroup::own},
                    {"x_zero_point", stored_types | DTypeSet{DType::i32}, TypeGroup::first, true}},
         .attributes = {axis_attribute("axis", 1), integer_attribute("block_size", 0),
                        dtype_attribute("output_dtype")},
         .draw = draw,
         .infer = infer_dequantized,
         .domain = domain_of_dequantizing},
        {scale}, dequantize),
});

}  // namespace
}  // namespace shapefuzz

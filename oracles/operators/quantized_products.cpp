// ONNX MatMulInteger, ConvInteger, QLinearMatMul and QLinearConv. Each subtracts the zero points
// from its two operands, and takes MatMul or Conv of them exactly, in 32 bits. The QLinear ones
// then multiply by the operands' scales, and quantize the result.

#include "oracles/framework/oracle.hpp"
#include "oracles/operators/convolution.hpp"
#include "oracles/operators/quantization.hpp"
#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

// The positions of an operand's inputs. One that the operator lacks is `none`.
struct Operand {
  int values, scale, zero_point;
};

// No case has an input at this position.
constexpr int none = 99;
constexpr int y_scale = 6;
constexpr int y_zero_point = 7;
constexpr int bias = 8;

// One of the four operators, described by the float operator that it is built on.
struct QuantizedProduct {
  Name base;
  std::array<Operand, 2> operands;

  bool is_requantized() const { return operands[0].scale != none; }
  bool is_convolution() const { return base == "Conv"; }
  const Operator& base_operator() const { return *find_operator(base); }

  // Returns the case of the base operator, with no values.
  Case base_case(const Case& c) const {
    Case plain{.op = base, .attrs = c.attrs};
    for (const int input : {operands[0].values, operands[1].values, bias}) {
      if (c.has_input(input))
        plain.inputs.emplace_back(Tensor::declared(DType::f64, c.input(input).shape));
    }
    return plain;
  }

  // Returns the shape in which a scale or zero point broadcasts to its operand, or nothing if it
  // does not suit that. It may differ by row of a, by column of b, or by output channel of w.
  std::optional<Shape> aligned(const Case& c, int side, const Shape& given) const {
    if (given.elements() == 1) return Shape();
    const Shape& shape = c.input(operands[side].values).shape;
    if (is_convolution()) {
      if (side == 0 || given != Shape{shape[0]}) return std::nullopt;
      return given + Shape::filled(shape.rank() - 1, 1);
    }
    if (c.input(operands[0].values).rank() < 2 || c.input(operands[1].values).rank() < 2)
      return std::nullopt;
    const Shape upright = side == 0 && given.rank() == 1 ? Shape{given[0], 1} : given;
    if (!broadcasts_to(upright, shape.with(shape.rank() - 1 - side, 1))) return std::nullopt;
    return upright;
  }

  void draw(Choices& choose, Draft& draft) const {
    Case plain{.op = base};
    Draft of_plain(plain, DType::f32, draft.may_be_invalid);
    base_operator().draw(choose, of_plain);
    for (const auto& [name, value] : plain.attrs) draft.attr(name, value);
    const Shape& second = plain.input(1).shape;
    const bool can_differ = is_convolution() || (plain.input(0).rank() > 1 && second.rank() > 1);
    const std::array<Shape, 2> parameters = {
        Shape(), can_differ && choose.chance(40)
                     ? Shape{is_convolution() ? second[0] : second.back()}
                     : Shape()};
    if (!is_requantized()) {
      for (const int side : {0, 1}) draft.input(plain.input(side).shape);
      for (const Shape& shape : parameters)
        choose.chance(75) ? draft.input(shape) : draft.leave_out();
      return;
    }
    for (const int side : {0, 1}) {
      draft.input(plain.input(side).shape);
      draft.input(parameters[side]);
      draft.input(parameters[side]);
    }
    draft.input({});
    draft.input({});
    if (plain.has_input(2)) draft.input(plain.input(2).shape);
  }

  Inferred infer(const Case& c) const {
    Inferred inferred = base_operator().infer(base_case(c));
    if (inferred.outputs.empty()) return inferred;
    for (const int side : {0, 1}) {
      for (const int input : {operands[side].scale, operands[side].zero_point}) {
        if (c.has_input(input) && !aligned(c, side, c.input(input).shape))
          return invalid("a scale or zero point does not suit its tensor");
      }
    }
    inferred.outputs[0].dtype = is_requantized() ? c.input(y_zero_point).dtype : DType::i32;
    if (is_requantized() && (c.input(y_scale).size() != 1 || c.input(y_zero_point).size() != 1))
      inferred.validity = out_of_contract("the output has more than one scale or zero point");
    return inferred;
  }

  int64_t terms(const Case& c) const { return base_operator().steps_per_output(base_case(c)); }

  // The output's scale is drawn so that the sums spread over its range, whether or not their terms
  // cancel.
  Domain domain(const Case& c, int input) const {
    if (input == bias) return {.defined = RealRange{-0x1p15, 0x1p15}};
    if (!is_float(c.input(input).dtype)) return {.is_quantized = true};
    if (input != y_scale) return scale_domain({0x1p-8, 0.25});
    const double root = std::sqrt(static_cast<double>(std::max<int64_t>(terms(c), 1)));
    double size = root;
    for (const auto& [values, scale, zero_point] : operands)
      size *= typical_size(c.input(values), &c.input(scale), &c.input(zero_point));
    return scale_domain({size / 100, size * root / 30});
  }

  template <class T>
  Values<T> parameter(const Case& c, const Inputs<T>& in, int side, int input) const {
    Values<T> values = in[input];
    values.reshape(*aligned(c, side, values.shape()));
    return values;
  }

  // Returns the exact sums. One whose terms may overflow 32 bits is undecided.
  template <class T>
  Values<T> sums(const Case& c, const Inputs<T>& in, OutputTypes out) const {
    const ArithmeticScope scope(arithmetic_for(DType::f64, {}));
    const Case plain = base_case(c);
    Inputs<T> centred(plain);
    for (const int side : {0, 1}) {
      const Values<T>& q = in[operands[side].values];
      const Values<T> zero = parameter(c, in, side, operands[side].zero_point);
      centred.replace(side, compute(q.shape(), [&](const Index& at) { return q[at] - zero[at]; }));
    }
    if (c.has_input(bias)) centred.replace(2, in[bias]);
    return elementwise(
        [](const T& sum) {
          return undecided_if(sum.magnitude() > INT32_MAX, after_several_steps(sum));
        },
        base_operator().formula->on_reals(plain, centred, out)[0]);
  }

  template <class T>
  Values<T> outputs(const Case& c, const Inputs<T>& in, OutputTypes out) const {
    Values<T> y = sums(c, in, out);
    if (!is_requantized()) return y;
    const Values<T> first = parameter(c, in, 0, operands[0].scale);
    Values<T> second = parameter(c, in, 1, operands[1].scale);
    // The output channel is the first axis of w, and the second of y.
    if (is_convolution() && second.rank() > 0)
      second.reshape(second.shape().slice(0, y.rank() - 1));
    return compute(y.shape(), [&](const Index& at) {
      const T multiplier = stored(stored(first[at] * second[at]) / in[y_scale][0]);
      // A kernel may convert the sum to a float, and add the zero point before it rounds.
      const T sum = y[at] * T::within(1, arithmetic().roundoff);
      const T zero = in[y_zero_point][0];
      return quantized(sum * multiplier + zero, T(), out[0].dtype);
    });
  }
};

Operator define(Name name, const QuantizedProduct& product, std::vector<InputDefinition> inputs) {
  Operator op{
      .name = name,
      .inputs = std::move(inputs),
      .draw = [product](Choices& choose, Draft& draft) { product.draw(choose, draft); },
      .infer = [product](const Case& c) { return product.infer(c); },
      .domain = [product](const Case& c, int input) { return product.domain(c, input); },
      .arithmetic =
          [](const Case& c, Arithmetic usual) {
            return c.has_input(y_scale) ? also_rounding_to(usual, c.input(y_scale).dtype) : usual;
          },
      .steps_per_output = [product](const Case& c) { return product.terms(c); },
  };
  if (product.is_convolution()) op.attributes = convolution_attributes();
  return with_scales(std::move(op), {product.operands[0].scale, product.operands[1].scale, y_scale},
                     on_floats([product](const Case& c, const auto& in, OutputTypes out) {
                       return product.outputs(c, in, out);
                     }));
}

Operator integer_form(Name name, Name base, const std::string& a, const std::string& b) {
  return define(name, {base, {{{0, none, 2}, {1, none, 3}}}},
                {{Name::of(a), byte_types},
                 {Name::of(b), byte_types, TypeGroup::second},
                 {Name::of(a + "_zero_point"), byte_types, TypeGroup::first, true},
                 {Name::of(b + "_zero_point"), byte_types, TypeGroup::second, true}});
}

Operator linear_form(Name name, Name base, const std::string& a, const std::string& b,
                     DTypeSet scales) {
  std::vector<InputDefinition> inputs = {
      {Name::of(a), byte_types},
      {Name::of(a + "_scale"), scales, TypeGroup::third},
      {Name::of(a + "_zero_point"), byte_types},
      {Name::of(b), byte_types, TypeGroup::second},
      {Name::of(b + "_scale"), scales, TypeGroup::third},
      {Name::of(b + "_zero_point"), byte_types, TypeGroup::second},
      {"y_scale", scales, TypeGroup::third},
      {"y_zero_point", byte_types, TypeGroup::own}};
  if (base == "Conv") inputs.push_back({"bias", {DType::i32}, TypeGroup::own, true});
  return define(name, {base, {{{0, 1, 2}, {3, 4, 5}}}}, std::move(inputs));
}

const bool registered = register_operators({
    integer_form("MatMulInteger", "MatMul", "a", "b"),
    integer_form("ConvInteger", "Conv", "x", "w"),
    linear_form("QLinearMatMul", "MatMul", "a", "b", {DType::f32, DType::f16, DType::bf16}),
    linear_form("QLinearConv", "Conv", "x", "w", {DType::f32}),
});

}  // namespace
}  // namespace shapefuzz

// QLinearAdd, as ONNX Runtime and TensorFlow Lite have it: dequantizes a and b, adds them with
// broadcasting, and quantizes the sum. Each tensor has one scale and one zero point.

#include "oracles/operators/quantization.hpp"
#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

enum Input : std::uint8_t {
  a,
  a_scale,
  a_zero_point,
  b,
  b_scale,
  b_zero_point,
  y_scale,
  y_zero_point
};

void draw(Choices& choose, Draft& draft) {
  const Shape full = choose.shape();
  for (int input = a; input <= y_zero_point; ++input)
    draft.input(input == a || input == b ? choose.broadcast_from(full) : Shape());
}

Inferred infer(const Case& c) {
  for (int input = a; input <= y_zero_point; ++input) {
    if (input != a && input != b && c.input(input).size() != 1)
      return invalid("a scale or zero point is not one number");
  }
  const std::optional<Shape> shape = broadcast(c.input(a).shape, c.input(b).shape);
  if (!shape) return invalid("the shapes do not broadcast");
  return TensorType{c.input(a).dtype, *shape};
}

Domain domain(const Case& c, int input) {
  if (!is_float(c.input(input).dtype)) return {.is_quantized = true};
  if (input != y_scale) return scale_domain({0x1p-6, 1});
  const double size = typical_size(c.input(a), &c.input(a_scale), &c.input(a_zero_point)) +
                      typical_size(c.input(b), &c.input(b_scale), &c.input(b_zero_point));
  return scale_domain({size / 128, size / 8});
}

// A kernel may fold the zero points into one constant, so each is a term of its own.
const auto formula = on_floats([]<class T>(const Case&, const Inputs<T>& in, OutputTypes out) {
  const T a_ratio = in[a_scale][0] / in[y_scale][0];
  const T b_ratio = in[b_scale][0] / in[y_scale][0];
  const T constant =
      in[y_zero_point][0] - in[a_zero_point][0] * a_ratio - in[b_zero_point][0] * b_ratio;
  return compute(out[0].shape, [&](const Index& at) {
    return quantized(in[a][at] * a_ratio + in[b][at] * b_ratio + constant, T(), out[0].dtype);
  });
});

InputDefinition scale(Name name) { return {name, {DType::f32}, TypeGroup::second}; }

const bool registered = register_operator(with_scales({.name = "QLinearAdd",
                                                       .inputs = {{"a", byte_types},
                                                                  scale("a_scale"),
                                                                  {"a_zero_point", byte_types},
                                                                  {"b", byte_types},
                                                                  scale("b_scale"),
                                                                  {"b_zero_point", byte_types},
                                                                  scale("y_scale"),
                                                                  {"y_zero_point", byte_types}},
                                                       .draw = draw,
                                                       .infer = infer,
                                                       .domain = domain,
                                                       .is_in_onnx = false},
                                                      {a_scale, b_scale, y_scale}, formula));

}  // namespace
}  // namespace shapefuzz

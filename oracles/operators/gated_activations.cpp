// ONNX SwiGLU and GeGLU: an activation of the gate `a`, times `b`. A kernel may round the
// activation to the tensors' type before it multiplies.

#include "oracles/operators/activations.hpp"
#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

Inferred infer(const Case& c) {
  if (c.input(0).shape != c.input(1).shape) return invalid("a and b differ in shape");
  return c.input(0);
}

// `activation(c, x)` gives the activation of one element.
template <class Activation>
Operator gated(Name name, const AttributeDefinition& attribute, Attribute (*draw)(Choices&),
               Activation activation) {
  return {
      .name = name,
      .inputs = {{"a", float_types}, {"b", float_types}},
      .attributes = {attribute},
      .draw =
          [draw, setting = attribute.name](Choices& choose, Draft& draft) {
            draft.attr(setting, draw(choose));
            const Shape shape = choose.shape();
            draft.input(shape);
            draft.input(shape);
          },
      .infer = infer,
      .domain = [](const Case&, int) { return Domain{.decidable = RealRange{-200, 200}}; },
      .formula = on_floats([activation](const Case& c, const auto& in, OutputTypes out) {
        return compute_flat(out[0].shape, [&](int64_t at) {
          return after_several_steps(stored(activation(c, in[0][at])) * in[1][at]);
        });
      }),
  };
}

const bool registered = register_operators({
    gated(
        "SwiGLU", real_attribute("alpha", 1),
        [](Choices& choose) -> Attribute { return double{choose.one_of({1.0F, 1.0F, 1.702F})}; },
        [](const Case& c, const auto& x) { return swish(x, c.real_attr("alpha")); }),
    gated(
        "GeGLU", word_attribute("approximate", {"none", "tanh"}),
        [](Choices& choose) -> Attribute { return choose.one_of<Name>({"none", "tanh"}); },
        []<class T>(const Case& c, const T& x) { return gelu_for<T>(c)(x); }),
});

}  // namespace
}  // namespace shapefuzz

// ONNX Gelu: x / 2 * (1 + erf(x / sqrt(2))), or the approximation of that by tanh.

#include "oracles/fast/elementwise.hpp"
#include "oracles/operators/activations.hpp"
#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  draft.attr("approximate", choose.one_of<Name>({"none", "tanh"}));
  draft.input(choose.shape());
}

const bool registered = register_operator({
    .name = "Gelu",
    .inputs = {{"x", float_types}},
    .attributes = {word_attribute("approximate", {"none", "tanh"})},
    .draw = draw,
    .infer = [](const Case& c) -> Inferred { return c.input(0); },
    .formula = on_floats([]<class T>(const Case& c, const Inputs<T>& in, OutputTypes) {
      return elementwise(gelu_for<T>(c), in[0]);
    }),
    .fast_path =
        [](const Case& c, OutputTypes out) {
          return fast_elementwise(out[0], gelu_for<Real>(c), c.input(0));
        },
});

}  // namespace
}  // namespace shapefuzz

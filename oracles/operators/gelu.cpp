// ONNX Gelu: x / 2 * (1 + erf(x / sqrt(2))), or the approximation of that by tanh.

#include <numbers>

#include "oracles/fast/elementwise.hpp"
#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  draft.attr("approximate", choose.one_of<Name>({"none", "tanh"}));
  draft.input(choose.shape());
}

// Both formulas halve last, so that the bound allows for a product that overflows before that.
template <class T>
T gelu(const T& x) {
  return x * (1 + erf(x * (1 / std::numbers::sqrt2))) * 0.5;
}

template <class T>
T gelu_by_tanh(const T& x) {
  // Past this the tanh is 1 in every type, and stays so if the cube overflows.
  constexpr double saturated = 16;
  const T near = max(min(x, saturated), -saturated);
  const T cubic = near + f32_constant(0.044715) * near * near * near;
  return x * (1 + tanh(f32_constant(std::sqrt(2 / std::numbers::pi)) * cubic)) * 0.5;
}

template <class T>
auto function_for(const Case& c) {
  return c.text_attr("approximate") == "tanh" ? gelu_by_tanh<T> : gelu<T>;
}

const bool registered = register_operator({
    .name = "Gelu",
    .inputs = {{"x", float_types}},
    .attributes = {word_attribute("approximate", {"none", "tanh"})},
    .draw = draw,
    .infer = [](const Case& c) -> Inferred { return c.input(0); },
    .formula = on_floats([]<class T>(const Case& c, const Inputs<T>& in, OutputTypes) {
      return elementwise(function_for<T>(c), in[0]);
    }),
    .fast_path =
        [](const Case& c, OutputTypes out) {
          return fast_elementwise(out[0], function_for<Real>(c), c.input(0));
        },
});

}  // namespace
}  // namespace shapefuzz

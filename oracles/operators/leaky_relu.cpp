// ONNX LeakyRelu: alpha * x where x is negative, and x elsewhere.

#include "oracles/fast/elementwise.hpp"
#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  draft.attr("alpha", double{choose.one_of({0.01F, 0.2F, 0.0F, 2.0F, -0.5F})});
  draft.input(choose.shape());
}

template <class T>
auto function_for(const Case& c) {
  return [alpha = stored(T(c.real_attr("alpha")))](const T& x) {
    // With no slope a kernel may run Relu instead, which does not multiply an infinity by 0.
    const bool is_open = std::isinf(x.value()) && alpha.value() == 0;
    return undecided_if(is_open, select_by_sign(x, alpha * x, x));
  };
}

const bool registered = register_operator({
    .name = "LeakyRelu",
    .inputs = {{"x", float_types}},
    .attributes = {real_attribute("alpha", 0.01F)},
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

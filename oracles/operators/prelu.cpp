// ONNX PRelu: slope * x where x is negative, and x elsewhere. The slope broadcasts to x.

#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  const Shape shape = choose.shape();
  draft.input(shape);
  draft.input(choose.broadcast_from(shape));
}

Inferred infer(const Case& c) {
  if (!broadcasts_to(c.input(1).shape, c.input(0).shape))
    return invalid("the slope does not broadcast to x");
  return c.input(0);
}

// A kernel may compute max(x, 0) + slope * min(x, 0), and so multiply any slope by 0.
const auto formula = on_floats([]<class T>(const Case&, const Inputs<T>& in, OutputTypes out) {
  return compute(out[0].shape, [&](const Index& at) {
    const T x = in[0][at];
    const T slope = in[1][at];
    return undecided_if(!std::isfinite(slope.value()), select_by_sign(x, slope * x, x));
  });
});

const bool registered = register_operator({
    .name = "PRelu",
    .inputs = {{"x", float_types}, {"slope", float_types}},
    .draw = draw,
    .infer = infer,
    .formula = formula,
});

}  // namespace
}  // namespace shapefuzz

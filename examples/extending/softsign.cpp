// ONNX Softsign: x / (1 + |x|). In oracles/operators/, this file would add it to shapefuzz.

#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) { draft.input(choose.shape()); }

Inferred infer(const Case& c) { return c.input(0); }

const auto formula = on_floats([]<class T>(const Case&, const Inputs<T>& in, OutputTypes) {
  return elementwise([](const T& x) { return x / (1 + abs(x)); }, in[0]);
});

const bool registered = register_operator({
    .name = "Softsign",
    .inputs = {{"x", float_types}},
    .draw = draw,
    .infer = infer,
    .formula = formula,
});

}  // namespace
}  // namespace shapefuzz

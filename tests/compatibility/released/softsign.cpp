// ONNX Softsign: x / (1 + |x|). In oracles/operators/, this file would add it to shapefuzz.

#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) { draft.input(choose.shape()); }

Inferred infer(const Case& c) { return c.input(0); }

Expected reference(const Case& c, OutputTypes out) {
  const Values<Real> x(c.input(0));
  return tabulate_flat(out[0], [&](int64_t at) { return x[at] / (1 + abs(x[at])); });
}

const bool registered = register_operator({
    .name = "Softsign",
    .inputs = {{"x", float_types}},
    .draw = draw,
    .infer = infer,
    .reference = reference,
});

}  // namespace
}  // namespace shapefuzz

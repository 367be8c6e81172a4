// ONNX Where: `condition ? a : b`, with NumPy's broadcasting.

#include "oracles/operators/elementwise.hpp"

namespace shapefuzz {
namespace {

Expected reference(const Case& c, OutputTypes out) {
  const Values<ExactInt> condition(c.input(0));
  const Values<Element> a(c.input(1));
  const Values<Element> b(c.input(2));
  return tabulate(out[0],
                  [&](const Index& at) { return condition[at].value() != 0 ? a[at] : b[at]; });
}

const bool registered = register_operator({
    .name = "Where",
    .inputs = {{"condition", {DType::boolean}, TypeGroup::own}, {"a", all_types}, {"b", all_types}},
    .draw = [](Choices& choose, Draft& draft) { draw_operands(choose, draft, 3); },
    .infer = [](const Case& c) { return broadcast_all(c, c.input(1).dtype); },
    .reference = reference,
    .computes_values = false,
});

}  // namespace
}  // namespace shapefuzz

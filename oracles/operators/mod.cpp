// ONNX Mod: the remainder of a / b. It has the sign of `a` with `fmod=1`, and otherwise that of
// `b`. Before opset 28, floats need `fmod=1`.

#include "oracles/operators/elementwise.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  const bool needs_fmod =
      is_float(draft.dtype) && !draft.may_be_invalid && !draft.is_named("onnx_opset");
  if (draft.is_named("onnx_opset")) draft.attr("onnx_opset", 28);
  draft.attr("fmod", needs_fmod ? 1 : choose.integer(0, 1));
  draw_operands(choose, draft, 2);
}

Inferred infer(const Case& c) {
  if (is_float(c.input(0).dtype) && c.attr("fmod") == 0 && !is_from_opset(c, 28))
    return invalid("floats need fmod=1");
  Inferred inferred = broadcast_all(c, c.input(0).dtype);
  inferred.validity = inferred.validity & check_flags(c, {"fmod"});
  return inferred;
}

Domain domain(const Case& /*c*/, int input) { return {.mostly_nonzero = input == 1}; }

constexpr auto element_of = []<class T>(const Case& c, const Inputs<T>& in) {
  return [&in, follows_divisor = c.attr("fmod") == 0](const Index& at) {
    const T b = in[1][at];
    const T rest = fmod(in[0][at], b);
    const bool signs_differ = rest.value() != 0 && (rest.value() < 0) != (b.value() < 0);
    if (!follows_divisor || !signs_differ) return rest;
    return undecided_if(may_be_flushed(static_cast<double>(rest.value())), rest + b);
  };
};

Operator mod() {
  Operator op = with_elements(element_of, binary_operator("Mod", number_types));
  op.attributes = {integer_attribute("fmod", 0), opset_attribute()};
  op.draw = draw;
  op.infer = infer;
  op.domain = domain;
  return op;
}

const bool registered = register_operator(mod());

}  // namespace
}  // namespace shapefuzz

// ONNX Mod: the remainder of a / b. It has the sign of `a` with `fmod=1`, and otherwise that of
// `b`.

#include "oracles/operators/elementwise.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  const bool needs_fmod = is_float(draft.dtype) && !draft.may_be_invalid;
  draft.attr("fmod", needs_fmod ? 1 : choose.integer(0, 1));
  draw_operands(choose, draft, 2);
}

Inferred infer(const Case& c) {
  if (is_float(c.input(0).dtype) && c.attr("fmod") == 0) return invalid("floats need fmod=1");
  Inferred inferred = broadcast_all(c, c.input(0).dtype);
  inferred.validity = inferred.validity & check_flags(c, {"fmod"});
  return inferred;
}

Domain domain(const Case& /*c*/, int input) { return {.mostly_nonzero = input == 1}; }

const auto formula = on_numbers([]<class T>(const Case& c, const Inputs<T>& in, OutputTypes) {
  const bool follows_divisor = c.attr("fmod") == 0;
  const auto mod = [&](const T& a, const T& b) {
    const T rest = fmod(a, b);
    const bool signs_differ = rest.value() != 0 && (rest.value() < 0) != (b.value() < 0);
    return follows_divisor && signs_differ ? rest + b : rest;
  };
  return elementwise(mod, in[0], in[1]);
});

const bool registered = register_operator({
    .name = "Mod",
    .inputs = {{"a", number_types}, {"b", number_types}},
    .attributes = {integer_attribute("fmod", 0)},
    .draw = draw,
    .infer = infer,
    .domain = domain,
    .formula = formula,
});

}  // namespace
}  // namespace shapefuzz

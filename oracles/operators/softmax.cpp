// ONNX Softmax and LogSoftmax: exp(x) over its sum along `axis`, and the logarithm of that.

#include "oracles/fast/softmax.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  const Shape shape = choose.shape({.min_rank = 1});
  draft.attr("axis", choose.chance(50) ? choose.axis(shape.rank()) : -1);
  draft.input(shape);
}

Inferred infer(const Case& c) {
  if (!normalize_axis(c.attr("axis"), c.input(0).rank()))
    return invalid("the axis is out of range");
  return c.input(0);
}

Domain domain(const Case& c, int /*input*/) {
  return {.decidable = RealRange{-3e4, 3e4},
          .terms = c.input(0).dim(axis_of(c)),
          .is_scores = true,
          .line_axis = axis_of(c)};
}

bool define(Name name, Share share) {
  return register_operator({
      .name = name,
      .inputs = {{"x", float_types}},
      .attributes = {axis_attribute("axis", -1)},
      .draw = draw,
      .infer = infer,
      .domain = domain,
      .reference = [share](const Case& c,
                           OutputTypes) { return softmax_lines(c.input(0), axis_of(c), share); },
  });
}

const bool registered = define("Softmax", Share::plain) && define("LogSoftmax", Share::logarithm);

}  // namespace
}  // namespace shapefuzz

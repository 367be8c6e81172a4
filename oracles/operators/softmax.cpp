// ONNX Softmax and LogSoftmax: exp(x) over its sum along `axis`, and the logarithm of that.

#include "oracles/operators/exponentials.hpp"
#include "oracles/reference.hpp"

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

using Share = Real (Exponentials::*)(std::size_t) const;

Expected reference(const Case& c, OutputTypes out, Share share) {
  const Values<Real> x(c.input(0));
  Output<Real> y(out[0]);
  Buffer<Real> row(x.dim(axis_of(c)));
  Exponentials exponentials;
  for_each_line(x.shape(), axis_of(c), [&](const Line& line) {
    for (int64_t i = 0; i < line.length; ++i) row[i] = x[line[i]];
    exponentials.take(row);
    for (int64_t i = 0; i < line.length; ++i) y.set(line[i], (exponentials.*share)(i));
  });
  return y.finish();
}

bool define(Name name, Share share) {
  return register_operator({
      .name = name,
      .inputs = {{"x", float_types}},
      .attributes = {axis_attribute("axis", -1)},
      .draw = draw,
      .infer = infer,
      .domain = [](const Case&, int) { return Domain{.decidable = RealRange{-3e4, 3e4}}; },
      .reference = [share](const Case& c, OutputTypes out) { return reference(c, out, share); },
  });
}

const bool registered =
    define("Softmax", &Exponentials::softmax) && define("LogSoftmax", &Exponentials::log_softmax);

}  // namespace
}  // namespace shapefuzz

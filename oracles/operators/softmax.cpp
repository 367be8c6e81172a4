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

template <Share share>
Expected reference(const Case& c, OutputTypes out) {
  const Buffer<double> x = widened(c.input(0), out[0].shape);
  Output<Real> y(out[0]);
  Buffer<Real> row(out[0].shape[axis_of(c)]);
  Exponentials exponentials;
  for_each_line(out[0].shape, axis_of(c), [&](const Line& line) {
    for (int64_t i = 0; i < line.length; ++i) row[i] = Real::input(x[line[i]]);
    exponentials.take(row);
    for (int64_t i = 0; i < line.length; ++i) y.set(line[i], (exponentials.*share)(i));
  });
  return y.finish();
}

bool define(Name name, decltype(Operator::reference) of_lines) {
  return register_operator({
      .name = name,
      .inputs = {{"x", float_types}},
      .attributes = {axis_attribute("axis", -1)},
      .draw = draw,
      .infer = infer,
      .domain = [](const Case&, int) { return Domain{.decidable = RealRange{-3e4, 3e4}}; },
      .reference = std::move(of_lines),
  });
}

const bool registered = define("Softmax", reference<&Exponentials::softmax>) &&
                        define("LogSoftmax", reference<&Exponentials::log_softmax>);

}  // namespace
}  // namespace shapefuzz

// ONNX Softmax: exp(x) over its sum along `axis`, bounded as the algorithm that first subtracts
// the maximum.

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

// A kernel may scale both by log2(e) first, to use exp2.
Real shifted(const Real& x, const Real& highest) {
  const Real difference = x - highest;
  if (!std::isfinite(difference.value())) return difference;
  const double scaling =
      2 * arithmetic.roundoff * (std::fabs(x.value()) + std::fabs(highest.value()));
  return Real::within(difference.value(), difference.bound() + scaling);
}

Expected reference(const Case& c, OutputTypes out) {
  const Values<Real> x(c.input(0));
  Output<Real> y(out[0]);
  Buffer<Real> powers(x.dim(axis_of(c)));
  for_each_line(x.shape(), axis_of(c), [&](const Line& line) {
    Real highest = -INFINITY;
    for (int64_t i = 0; i < line.length; ++i) highest = max(highest, x[line[i]]);
    Real sum;
    for (int64_t i = 0; i < line.length; ++i)
      sum += powers[i] = stored(exp(stored(shifted(x[line[i]], highest))));
    sum = stored(sum);
    for (int64_t i = 0; i < line.length; ++i) y.set(line[i], stored(powers[i] / sum));
  });
  return y.finish();
}

const bool registered = register_operator({
    .name = "Softmax",
    .inputs = {{"x", float_types}},
    .attributes = {axis_attribute("axis", -1)},
    .draw = draw,
    .infer = infer,
    .reference = reference,
});

}  // namespace
}  // namespace shapefuzz

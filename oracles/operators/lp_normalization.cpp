// ONNX LpNormalization: divides each line along `axis` by its L1 or L2 norm. A line of zeros stays
// zeros.

#include "oracles/operators/normalization.hpp"
#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  const Shape shape = choose.shape({.min_rank = 1});
  draft.attr("axis", choose.chance(50) ? choose.axis(shape.rank()) : -1);
  draft.attr("p", draft.may_be_invalid && choose.chance(20) ? 3 : 2 - choose.integer(0, 1));
  draft.input(shape);
}

Inferred infer(const Case& c) {
  if (!normalize_axis(c.attr("axis"), c.input(0).rank()))
    return invalid("the axis is out of range");
  if (c.attr("p") != 1 && c.attr("p") != 2) return invalid("p is neither 1 nor 2");
  return c.input(0);
}

template <class T>
Buffer<T> normalized(Buffer<T> line, int64_t p) {
  T sizes;
  for (const T& x : line) sizes += abs(x);
  // The function jumps at zero, so it has no slope there.
  if (sizes.value() == 0 && sizes.bound() == 0)
    return Buffer<T>(line.size(), undecided_if(sizes.is_traced(), T()));
  const T norm = stored(p == 1 ? sizes : sqrt(rescaled(sum_of_squares<T>(line))));
  for (T& x : line) x = undecided_if(!std::isfinite(norm.value()), x / norm);
  return line;
}

const bool registered = register_operator({
    .name = "LpNormalization",
    .inputs = {{"x", float_types}},
    .attributes = {axis_attribute("axis", -1), integer_attribute("p", 2)},
    .draw = draw,
    .infer = infer,
    .domain = normalization_domain,
    .formula = on_floats([]<class T>(const Case& c, const Inputs<T>& in, OutputTypes) {
      return linewise([p = c.attr("p")](Buffer<T> line) { return normalized(std::move(line), p); },
                      in[0], axis_of(c));
    }),
});

}  // namespace
}  // namespace shapefuzz

// ONNX CumSum: running sums along `axis`, so [1, 2, 3] gives [1, 3, 6]. With `exclusive` each sum
// leaves out its own element, and with `reverse` the sums start from the end.

#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  const Shape shape = choose.shape({.min_rank = 1});
  draft.attr("exclusive", choose.integer(0, 1));
  draft.attr("reverse", choose.integer(0, 1));
  draft.input(shape);
  const int64_t axis = choose.axis(shape.rank());
  draft.parameter(Tensor::scalar(axis, choose.one_of({DType::i64, DType::i32})));
}

Inferred infer(const Case& c) {
  const Validity scalar = check_scalar(c, 1);
  if (scalar.is_invalid()) return scalar;
  if (!normalize_axis(c.input(1).integer(0), c.input(0).rank()))
    return invalid("the axis is out of range");
  return {c.input(0), scalar & check_flags(c, {"exclusive", "reverse"})};
}

const auto formula = on_numbers([]<class T>(const Case& c, const Inputs<T>& in, OutputTypes) {
  const bool is_exclusive = c.attr("exclusive") != 0;
  const bool is_reversed = c.attr("reverse") != 0;
  Values<T> y = in[0].copy();
  for_each_line(y.shape(), *normalize_axis(c.input(1).integer(0), y.rank()), [&](const Line& line) {
    T sum;
    for (int64_t step = 0; step < line.length; ++step) {
      T& element = y.numbers()[line[is_reversed ? line.length - 1 - step : step]];
      const T term = element;
      element = is_exclusive ? sum : sum + term;
      sum += term;
    }
  });
  return y;
});

const bool registered = register_operator({
    .name = "CumSum",
    .inputs = {{"x", float_types | index_types},
               {.name = "axis",
                .dtypes = index_types,
                .group = TypeGroup::own,
                .parameter = Parameter::scalar,
                .is_axis = true}},
    .attributes = {integer_attribute("exclusive", 0), integer_attribute("reverse", 0)},
    .draw = draw,
    .infer = infer,
    .formula = formula,
});

}  // namespace
}  // namespace shapefuzz

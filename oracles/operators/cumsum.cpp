// ONNX CumSum: running sums along `axis`, from its end if `reverse`, and each without its own
// element if `exclusive`.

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

Expected reference(const Case& c, OutputTypes out) {
  const bool is_exclusive = c.attr("exclusive") != 0;
  const bool is_reversed = c.attr("reverse") != 0;
  return with_numbers_of(out[0].dtype, [&]<class T>() {
    const Values<T> x(c.input(0));
    Output<T> y(out[0]);
    for_each_line(x.shape(), *normalize_axis(c.input(1).integer(0), x.rank()),
                  [&](const Line& line) {
                    T sum;
                    for (int64_t step = 0; step < line.length; ++step) {
                      const int64_t at = line[is_reversed ? line.length - 1 - step : step];
                      const T before = std::exchange(sum, sum + x[at]);
                      y.set(at, is_exclusive ? before : sum);
                    }
                  });
    return y.finish();
  });
}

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
    .reference = reference,
});

}  // namespace
}  // namespace shapefuzz

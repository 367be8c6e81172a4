// AddRMSNormalization, the fused step between the blocks of a transformer: sum = x + residual, and
// y is the RMSNormalization of that along the last axis. A kernel may normalise the sum before or
// after rounding it to the tensors' type.

#include "oracles/operators/normalization.hpp"
#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  const Shape shape = choose.shape({.min_rank = 1});
  draw_epsilon(choose, draft);
  draft.input(shape);
  draft.input(shape);
  draft.input_of_like_type({shape.back()}, choose);
}

Inferred infer(const Case& c) {
  const Tensor& x = c.input(0);
  if (x.rank() == 0) return invalid("x is a scalar");
  if (c.input(1).shape != x.shape) return invalid("x and the residual differ in shape");
  if (c.input(2).shape != Shape{x.shape.back()})
    return invalid("the scale does not have one value for each column");
  return {{x, x}, check_epsilon(c)};
}

const auto formula = on_floats([]<class T>(const Case& c, const Inputs<T>& in, OutputTypes out) {
  const Shape& shape = out[0].shape;
  Values<T> sum = compute_flat(shape, [&](int64_t at) { return in[0][at] + in[1][at]; });
  const Values<T> x = elementwise([](const T& v) { return after_several_steps(stored(v)); }, sum);
  const int64_t columns = shape.back();
  const Buffer<Statistics<T>> rows =
      measure_runs(c, x, columns == 0 ? 0 : x.size() / columns, statistics_about_zero<T>);
  Values<T> y = compute_flat(shape, [&](int64_t at) {
    return normalize(x[at], rows[at / columns], in[2][at % columns], T());
  });
  return outputs_of(std::move(y), std::move(sum));
});

const bool registered = register_operator({
    .name = "AddRMSNormalization",
    .inputs = {{"x", float_types},
               {"residual", float_types},
               {"scale", float_types, TypeGroup::second}},
    .attributes = {epsilon_attribute()},
    .outputs = {"y", "sum"},
    .draw = draw,
    .infer = infer,
    .domain = normalization_domain,
    .arithmetic = normalization_arithmetic,
    .formula = formula,
    .is_in_onnx = false,
});

}  // namespace
}  // namespace shapefuzz

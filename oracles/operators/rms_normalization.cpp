// ONNX RMSNormalization: x / sqrt(mean(x^2) + epsilon) * scale, over the axes from `axis` on.

#include "oracles/operators/normalization.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  draft.input_of_like_type(draw_rows(choose, draft), choose);
  draw_stash_type(choose, draft);
}

const auto formula = on_floats([]<class T>(const Case& c, const Inputs<T>& in, OutputTypes) {
  return normalize_rows(c, in, measure_runs(c, in[0], row_count(c), statistics_about_zero<T>));
});

const bool registered = register_operator({
    .name = "RMSNormalization",
    .inputs = {{"x", float_types}, {"scale", float_types, TypeGroup::second}},
    .attributes = {axis_attribute("axis", -1), epsilon_attribute(), stash_attribute()},
    .draw = draw,
    .infer = infer_rows,
    .domain = normalization_domain,
    .arithmetic = normalization_arithmetic,
    .formula = formula,
});

}  // namespace
}  // namespace shapefuzz

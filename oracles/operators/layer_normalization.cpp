// ONNX LayerNormalization: y = (x - mean) / sqrt(variance + epsilon) * scale + bias, over each row.
// A row spans the axes from `axis` on. Two optional outputs give each row's mean and 1 /
// sqrt(variance + epsilon).

#include "oracles/operators/normalization.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  const Shape weights = draw_rows(choose, draft);
  if (choose.chance(3)) draft.attr("stash_type", onnx_number_of(DType::bf16));
  draft.input(weights);
  if (choose.chance(70)) draft.input(choose.chance(10) ? choose.broadcast_from(weights) : weights);
}

Inferred infer(const Case& c) {
  Inferred inferred = infer_rows(c);
  if (inferred.validity.is_invalid()) return inferred;
  const DType stash = stash_type_of(c).value_or(DType::f32);
  if (stash != DType::f32 && stash != DType::bf16)
    inferred.validity = out_of_contract("stash_type is neither f32 nor bf16");
  const Shape& shape = c.input(0).shape;
  const Shape kept = shape.slice(0, axis_of(c)) + Shape::filled(shape.rank() - axis_of(c), 1);
  inferred.outputs.insert(inferred.outputs.end(), 2, {stash, kept});
  return inferred;
}

const auto formula = on_floats([]<class T>(const Case& c, const Inputs<T>& in, OutputTypes out) {
  const Buffer<Statistics<T>> rows = measure_runs(c, in[0], row_count(c), statistics_of<T>);
  return outputs_of(
      normalize_rows(c, in, rows),
      compute_flat(out[1].shape, [&](int64_t row) { return rows[row].mean; }),
      compute_flat(out[2].shape, [&](int64_t row) { return rows[row].inverse_deviation; }));
});

const bool registered = register_operator({
    .name = "LayerNormalization",
    .inputs = {{"x", float_types},
               {"scale", float_types},
               {.name = "bias", .dtypes = float_types, .optional = true}},
    .attributes = {axis_attribute("axis", -1), epsilon_attribute(), stash_attribute()},
    .outputs = {"y", "mean", "inv_std_dev"},
    .draw = draw,
    .infer = infer,
    .domain = normalization_domain,
    .arithmetic = normalization_arithmetic,
    .formula = formula,
});

}  // namespace
}  // namespace shapefuzz

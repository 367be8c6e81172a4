// Registers PyTorch's normalizations as targets.

#include "kernels/torch/recipes.hpp"
#include "kernels/torch/table.hpp"

namespace kernels::pytorch {
namespace {

double epsilon_of(const Program& p) { return p.call.attr<double>("epsilon"); }

DimList row_of(const Program& p) {
  const int64_t axis = p.call.attr("axis");
  p.decline_if(!is_axis(axis, p.rank()), "PyTorch is given a row's shape, and not an axis");
  const DimList shape = p.shape();
  return {shape.begin() + from_front(axis, p.rank()), shape.end()};
}

// Broadcasts a scale or bias to the shape of a row, which PyTorch requires it to have.
Argument for_each_row(Program& p, int input, const DimList& row) {
  if (!p.has(input) || p.shape(input) == row || !p.has_valid_shapes()) return p.in_or_none(input);
  p.decline_if(p.rank(input) > row.size(), "PyTorch scales every row alike");
  return p.aten("expand", {p.in(input), row});
}

Value normalize_layer(Program& p, const char* name) {
  const DimList row = row_of(p);
  return p.aten(name,
                {p.in(0), row, for_each_row(p, 1, row), for_each_row(p, 2, row), epsilon_of(p)});
}

void layer(Program& p) { p.answer({normalize_layer(p, "layer_norm")}); }

void layer_with_statistics(Program& p) {
  const Value results = normalize_layer(p, "native_layer_norm");
  p.answer({results[0], results[1], results[2]});
}

void root_mean_square(Program& p) {
  const DimList row = row_of(p);
  p.answer({p.aten("rms_norm", {p.in(0), row, for_each_row(p, 1, row), epsilon_of(p)})});
}

void group(Program& p) {
  // This limit is from check_group_norm_inputs, in group_norm.cpp.
  p.may_refuse_if(has_empty_axis(p, 1), "only the batch of group_norm may be empty");
  p.answer({p.aten("group_norm",
                   {p.in(0), p.call.attr("num_groups"), p.in(1), p.in(2), epsilon_of(p)})});
}

// In training, PyTorch updates the running statistics in place, and unlike ONNX it uses the
// unbiased variance (see torch.nn.BatchNorm2d). So it is given copies of them, and only y is
// checked.
void batch(Program& p) {
  const bool is_training = p.flag("training_mode");
  const auto running = [&](int input) {
    return is_training ? p.aten("clone", {p.in(input)}) : p.in(input);
  };
  const Value x = p.rank() == 1 ? p.aten("unsqueeze", {p.in(0), 1}) : p.in(0);
  const Value y = p.aten("batch_norm", {x, p.in(1), p.in(2), running(3), running(4), is_training,
                                        0.1, epsilon_of(p), false});
  p.answer({p.rank() == 1 ? p.aten("squeeze.dim", {y, 1}) : y});
}

// PyTorch has no stash_type, and gives statistics in the type of x. Parameters have that type too,
// or else are f32 beside an x of 16 bits.
[[maybe_unused]] const bool has_normalization_operators = register_rows({
    // clang-format off
    {"BatchNormalization(x: float[...], scale: float[...], bias: float[...], mean: float[...], var: float[...], epsilon=*, training_mode=*) -> y", batch, channels_last},
    {"BatchNormalization(x: f16|bf16[...], scale: f32[...], bias: f32[...], mean: f32[...], var: f32[...], epsilon=*, training_mode=*) -> y", batch, channels_last, "mixed"},
    {"GroupNormalization(x: float[...], scale: float[...], bias: float[...], num_groups=*, epsilon=*) -> y", group, channels_last},
    {"LayerNormalization(x: float[...], scale: float[...], bias?: float[...], axis=*, epsilon=*) -> y", layer},
    {"LayerNormalization(x: f32[...], scale: f32[...], bias?: f32[...], axis=*, epsilon=*) -> y, mean, inv_std_dev", layer_with_statistics, 0, "statistics"},
    {"RMSNormalization(x: float[...], scale: float[...], axis=*, epsilon=*) -> y", root_mean_square, channels_last},
    {"GroupNormalization(x: float[...], scale: float[...], bias: float[...], num_groups=*, epsilon=*) -> y backward(dy) -> dx, dscale, dbias", group, channels_last},
    {"LayerNormalization(x: float[...], scale: float[...], bias: float[...], axis=*, epsilon=*) -> y backward(dy) -> dx, dscale, dbias", layer},
    {"RMSNormalization(x: float[...], scale: float[...], axis=*, epsilon=*) -> y backward(dy) -> dx, dscale", root_mean_square},
    // clang-format on
});

}  // namespace
}  // namespace kernels::pytorch

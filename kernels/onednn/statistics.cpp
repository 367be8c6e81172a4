// Translates ONNX's reductions, softmaxes and normalizations into oneDNN's primitives.

#include <numeric>

#include "kernels/onednn/translations.hpp"

namespace kernels::onednn {
namespace {

using Flags = Spelled<normalization_flags>;

Flags operator|(const Flags& left, const Flags& right) {
  return {left.value | right.value, left.text + " | " + right.text};
}

Flags scale_and_shift() {
  return SPELLED(normalization_flags::use_scale | normalization_flags::use_shift);
}

// Returns an operand for a scale, shift or statistic. The library takes these in f32, so any other
// type is converted in a copy.
Operand per_channel(std::string name, Argument argument, View view) {
  const char* format = view.layout.dtype == DType::f32 ? "given" : "any";
  return input(std::move(name), std::move(argument), std::move(view), format);
}

void bind_scale_and_shift(Call& call, Plan& plan) {
  plan.bind(per_channel("scale", SPELLED(DNNL_ARG_SCALE), input_view(call, 1)));
  plan.bind(per_channel("shift", SPELLED(DNNL_ARG_SHIFT), input_view(call, 2)));
}

// In training, the primitive writes the mean and variance, and so needs memory for them.
void bind_measured_statistics(Call& call, Plan& plan) {
  if (!is_training(call)) return;
  plan.bind(opaque("mean", SPELLED(DNNL_ARG_MEAN)));
  plan.bind(opaque("variance", SPELLED(DNNL_ARG_VARIANCE)));
}

View with_trailing_axes(View view, int min_rank) {
  while (view.layout.rank() < min_rank) view.layout = view.layout.with_axis_at(view.layout.rank());
  return view;
}

int64_t product(const DimList& dims, int first, int end) {
  return std::accumulate(dims.begin() + first, dims.begin() + end, int64_t{1}, std::multiplies());
}

// Reshapes the view so that the normalized axes are its last one. According to the developer
// guide's "Layer Normalization", oneDNN normalizes only the last axis, at ranks 2 to 5.
View as_rows(Call& call, View view) {
  const Layout& layout = view.layout;
  const int axis = axis_of(call.attr("axis"), layout);
  if (axis == layout.rank() - 1 && layout.rank() <= 5) {
    view.layout = layout.with_rank(2);
    return view;
  }
  if (!layout.is_row_major()) call.unsupported("only the last of 2 to 5 axes is normalized");
  view.layout = Layout::row_major(
      layout.dtype, {product(layout.dims, 0, axis), product(layout.dims, axis, layout.rank())});
  return view;
}

// Flattens a scale or shift, which oneDNN takes as a vector as long as a row.
View as_one_row(Call& call, int index) {
  const Layout x = input_view(call, 0).layout;
  DimList row = x.dims;
  std::fill_n(row.begin(), axis_of(call.attr("axis"), x), 1);
  View view = input_view(call, index);
  if (view.layout.with_rank(x.rank()).dims != row)
    call.unsupported("a scale or shift does not broadcast");
  view.layout = Layout::row_major(view.layout.dtype, {call.input(index)->elements});
  return view;
}

Plan normalize_rows(Call& call, const Flags& flags) {
  const Operand src = source(call, as_rows(call, input_view(call, 0)));
  Plan plan = PLAN_OF(call, layer_normalization_forward, propagation(call), src,
                      destination_like(call, as_rows(call, output_view(call)), src),
                      call.attr<float>("epsilon"), flags);
  plan.bind(per_channel("scale", SPELLED(DNNL_ARG_SCALE), as_one_row(call, 1)));
  return plan;
}

}  // namespace

Plan reduction(Call& call, const Algorithm& kind) {
  const Operand src = source(call, input_view(call, 0));
  const Layout& data = src.view.layout;
  DimList kept = data.dims;
  for (const int64_t axis : call.attr_list("axes")) kept[axis_of(axis, data)] = 1;
  if (call.attr_list("axes").empty()) kept.assign(data.rank(), 1);
  // src/common/reduction.cpp: "reduction primitive doesn't support identity operation".
  if (kept == data.dims) call.unsupported("no axis gets shorter");

  View result = output_view(call);
  result.layout = Layout::row_major(data.dtype, kept);
  // The last two arguments are a norm's power and epsilon. The other algorithms ignore them.
  return unless_from_nothing(
      call, PLAN_OF(call, reduction, kind, src, destination(call, result, src), 2.0F, 0.0F));
}

Plan softmax(Call& call, const Algorithm& kind) {
  const Operand src = source(call, input_view(call, 0));
  return PLAN_OF(call, softmax_forward, propagation(call), kind, src,
                 destination_like(call, output_view(call), src),
                 int64_t{axis_of(call.attr("axis"), src.view.layout)});
}

Plan layer_normalization(Call& call) {
  const bool has_shift = call.has("bias");
  Plan plan =
      normalize_rows(call, has_shift ? scale_and_shift() : SPELLED(normalization_flags::use_scale));
  if (has_shift) plan.bind(per_channel("shift", SPELLED(DNNL_ARG_SHIFT), as_one_row(call, 2)));
  bind_measured_statistics(call, plan);
  return plan;
}

Plan rms_normalization(Call& call) {
  Plan plan =
      normalize_rows(call, SPELLED(normalization_flags::rms_norm | normalization_flags::use_scale));
  if (is_training(call)) plan.bind(opaque("variance", SPELLED(DNNL_ARG_VARIANCE)));
  return plan;
}

Plan group_normalization(Call& call) {
  // Its page in the developer guide asks for a rank of 3 or more.
  const Operand src = source(call, with_trailing_axes(input_view(call, 0), 3));
  Plan plan = PLAN_OF(call, group_normalization_forward, propagation(call), src,
                      destination_like(call, with_trailing_axes(output_view(call), 3), src),
                      call.attr("num_groups"), call.attr<float>("epsilon"), scale_and_shift());
  bind_scale_and_shift(call, plan);
  bind_measured_statistics(call, plan);
  return plan;
}

// ONNX's training_mode says whether the statistics are given or computed. In oneDNN that is the
// flag use_global_stats, which works with either kind of propagation.
Plan batch_normalization(Call& call) {
  const bool is_given = call.attr("training_mode") == 0;
  const Operand src = source(call, with_trailing_axes(input_view(call, 0), 2));
  Plan plan = PLAN_OF(call, batch_normalization_forward, propagation(call), src,
                      destination_like(call, with_trailing_axes(output_view(call), 2), src),
                      call.attr<float>("epsilon"),
                      is_given ? scale_and_shift() | SPELLED(normalization_flags::use_global_stats)
                               : scale_and_shift());
  bind_scale_and_shift(call, plan);
  if (is_given) {
    plan.bind(per_channel("mean", SPELLED(DNNL_ARG_MEAN), input_view(call, 3)));
    plan.bind(per_channel("variance", SPELLED(DNNL_ARG_VARIANCE), input_view(call, 4)));
  } else {
    bind_measured_statistics(call, plan);
  }
  return plan;
}

}  // namespace kernels::onednn

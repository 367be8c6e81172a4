// Registers PyTorch's operators along axes as targets: reductions, running sums, softmax and TopK.

#include <algorithm>

#include "kernels/torch/recipes.hpp"
#include "kernels/torch/table.hpp"

namespace kernels::pytorch {
namespace {

struct Reduction {
  Value data;
  DimList axes;
  bool keeps_axes;
};

Reduction reduction_of(Program& p) {
  DimList axes = p.list("axes");
  for (const int64_t axis : axes) axis_of(p, axis);
  // To PyTorch an empty list means every axis. To reduce along none, add an axis of length 1 and
  // reduce along that.
  if (axes.empty() && (p.flag("noop_with_empty_axes") || p.rank() == 0))
    return {p.aten("unsqueeze", {p.in(0), 0}), {0}, false};
  return {p.in(0), axes.empty() ? first_axes(p.rank()) : axes, p.flag("keepdims")};
}

// Returns dtype= for an i32 input, whose sums and products would otherwise be i64.
Keywords same_type(const Program& p) {
  return p.dtype() == DType::i32 ? Keywords{{"dtype", p.dtype()}} : Keywords();
}

void sum(Program& p) {
  const auto [data, axes, keeps_axes] = reduction_of(p);
  p.finish("sum.dim_IntList", {data, axes, keeps_axes}, same_type(p));
}

void mean(Program& p) {
  const auto [data, axes, keeps_axes] = reduction_of(p);
  p.finish("mean.dim", {data, axes, keeps_axes});
}

void norm(Program& p) {
  const auto [data, axes, keeps_axes] = reduction_of(p);
  p.finish("linalg_vector_norm", {data, 2, axes, keeps_axes});
}

void log_sum_exp(Program& p) {
  const auto [data, axes, keeps_axes] = reduction_of(p);
  if (is_float(p.dtype())) return p.finish("logsumexp", {data, axes, keeps_axes});
  p.answer({cast(p, p.aten("logsumexp", {data, axes, keeps_axes}), p.dtype())});
}

// torch.prod takes one axis, so several are first merged into one.
void product(Program& p) {
  const auto [data, axes, keeps_axes] = reduction_of(p);
  if (axes.size() == 1) return p.finish("prod.dim_int", {data, axes[0], keeps_axes}, same_type(p));
  const auto count = static_cast<int64_t>(axes.size());
  const Value in_front = p.aten("movedim.intlist", {data, axes, first_axes(count)});
  const Value lines = p.aten("flatten.using_ints", {in_front, 0, count - 1});
  if (!keeps_axes) return p.finish("prod.dim_int", {lines, 0}, same_type(p));
  p.answer(
      {p.aten("reshape", {p.aten("prod.dim_int", {lines, 0}, same_type(p)), p.output_shape()})});
}

Recipe extreme(const char* name) {
  return [name](Program& p) {
    const auto [data, axes, keeps_axes] = reduction_of(p);
    // zero_numel_check_dims, in ReduceOpsUtils.h.
    p.may_refuse_if(std::ranges::any_of(axes, [&](int64_t axis) { return p.dim(0, axis) == 0; }),
                    "PyTorch has no maximum or minimum of nothing");
    p.finish(name, {data, axes, keeps_axes});
  };
}

// Returns the recipe for ArgMax or ArgMin, by either torch.argmax and torch.argmin, or the indices
// of torch.max and torch.min, which have kernels of their own.
Recipe index_of(std::string_view name) {
  return [name](Program& p) {
    const int64_t axis = axis_of(p);
    const bool wants_last = p.flag("select_last_index");
    const bool gives_pair = name.ends_with(".dim");
    const Value data = wants_last ? p.aten("flip", {p.in(0), DimList{axis}}) : p.in(0);
    const Arguments arguments = {data, axis, p.flag("keepdims")};
    if (!wants_last && !gives_pair) return p.finish(name, arguments);
    const Value result = p.aten(name, arguments);
    const Value index = gives_pair ? result[1] : result;
    p.answer({wants_last ? p.aten("rsub.Scalar", {index, p.dim(0, axis) - 1}) : index});
  };
}

// torch.topk's documentation leaves open which of tied elements it names, and ONNX does not. So the
// indices come from a stable sort, and topk's own are checked by the values that they point to.
Recipe top(bool follows_indices) {
  return [follows_indices](Program& p) {
    const int64_t axis = axis_of(p);
    const DimList k = p.list("k");
    p.decline_if(k.size() != 1, "torch.topk takes one k");
    const bool descends = p.flag("largest");
    const auto sorted = [&](const Value& value) {
      return p.aten("sort.stable", {value},
                    {{"stable", true}, {"dim", axis}, {"descending", descends}});
    };
    const Value best = p.aten("topk", {p.in(0), k[0], axis, descends, p.flag("sorted")});
    const Value values = follows_indices ? p.aten("gather", {p.in(0), axis, best[1]}) : best[0];
    p.answer({p.flag("sorted") ? values : sorted(values)[0],
              p.aten("slice.Tensor", {sorted(p.in(0))[1], axis, 0, k[0]})});
  };
}

void running_sum(Program& p) {
  p.decline_if(p.call.input(1)->elements != 1, "torch.cumsum takes one axis");
  const int64_t axis = axis_of(p);
  Value data = p.flag("reverse") ? p.aten("flip", {p.in(0), DimList{axis}}) : p.in(0);
  if (p.flag("exclusive") && is_axis(axis, p.rank()) && !p.is_empty()) {
    DimList shift(2 * (p.rank() - from_front(axis, p.rank()) - 1), 0);
    shift.insert(shift.end(), {1, -1});
    data = p.aten("constant_pad_nd", {data, shift});
  }
  if (!p.flag("reverse")) return p.finish("cumsum", {data, axis}, same_type(p));
  p.answer({p.aten("flip", {p.aten("cumsum", {data, axis}, same_type(p)), DimList{axis}})});
}

Recipe softmax(const char* name) {
  return [name](Program& p) { p.finish(name, {p.in(0), axis_of(p)}); };
}

void cross_entropy(Program& p) {
  const int64_t reduction = p.is("reduction", "none") ? 0 : p.is("reduction", "mean") ? 1 : 2;
  // PyTorch always ignores some label, and no case draws this one.
  const int64_t ignored = p.call.has("ignore_index") ? p.call.attr("ignore_index") : INT64_MIN + 1;
  p.decline_if(p.rank() == 1, "PyTorch takes the scores of one sample with no batch");
  p.answer({p.aten("cross_entropy_loss", {p.in(0), p.in(1), p.in_or_none(2), reduction, ignored})});
}

// torch.mean and torch.linalg.vector_norm are documented for floats only.
[[maybe_unused]] const bool has_reduction_operators = register_rows({
    // clang-format off
    {"ArgMax(*)", index_of("argmax"), takes_out},
    {"ArgMax(*)", index_of("max.dim"), 0, "max"},
    {"ArgMin(*)", index_of("argmin"), takes_out},
    {"ArgMin(*)", index_of("min.dim"), 0, "min"},
    {"CumSum(*)", running_sum, takes_out | in_place},
    {"LogSoftmax(*)", softmax("log_softmax.int"), takes_out},
    {"ReduceL2(data: float[...], axes=*, keepdims=*, noop_with_empty_axes=*) -> y", norm, takes_out},
    {"ReduceLogSumExp(*)", log_sum_exp, takes_out},
    {"ReduceMax(*)", extreme("amax"), takes_out},
    {"ReduceMean(data: float[...], axes=*, keepdims=*, noop_with_empty_axes=*) -> y", mean, takes_out},
    {"ReduceMin(*)", extreme("amin"), takes_out},
    {"ReduceProd(*)", product, takes_out},
    {"ReduceSum(*)", sum, takes_out},
    {"Softmax(*)", softmax("softmax.int"), takes_out},
    {"TopK(*)", top(false)},
    {"TopK(*)", top(true), 0, "indices"},
    {"SoftmaxCrossEntropyLoss(scores: float[...], labels: i64[...], weights?: float[...], reduction=*, ignore_index=*) -> y", cross_entropy},

    {"CumSum(x: float[...], axis=*, exclusive=*, reverse=*) -> y backward(dy) -> dx", running_sum},
    {"LogSoftmax(x: float[...], axis=*) -> y backward(dy) -> dx", softmax("log_softmax.int")},
    {"Softmax(x: float[...], axis=*) -> y backward(dy) -> dx", softmax("softmax.int")},
    {"SoftmaxCrossEntropyLoss(scores: float[...], labels: i64[...], weights?: float[...], reduction=*, ignore_index=*) -> y backward(dy) -> dscores", cross_entropy},
    // clang-format on
});

}  // namespace
}  // namespace kernels::pytorch

// Translates ONNX's reductions, and its operators that move elements, into MXNet's operators.

#include <algorithm>

#include "kernels/common/input_values.hpp"
#include "kernels/mxnet/translations.hpp"

namespace kernels::mxnet {
namespace {

using shapefuzz::Call;
using shapefuzz::Ints;

std::int64_t rank_of(Call& call) { return call.input(0)->shape.size(); }

// Clamps a slice's limit to the 32 bits that MXNet takes. Anything past the axis means its end, so
// the result is the same.
std::string slice_limit(std::int64_t position) {
  return std::to_string(std::clamp<std::int64_t>(position, INT32_MIN, INT32_MAX));
}

// MXNet's NumpyReduceAxesShapeImpl accepts these axes of a scalar, as NumPy does. ONNX does not.
void decline_axis_of_scalar(Call& call, std::int64_t axis) {
  if (rank_of(call) == 0 && (axis == 0 || axis == -1))
    call.unsupported("a scalar has the axes 0 and -1 in MXNet");
}

}  // namespace

Describe reduction(const char* op) {
  return [op](Call& call) {
    Invocation invocation{op, {flag("keepdims", call.attr("keepdims") != 0)}, 1};
    if (call.attr_list("axes").size() == 1) decline_axis_of_scalar(call, call.attr_list("axes")[0]);
    // As in NumPy, omitting `axis` reduces all axes, and an empty tuple reduces none.
    if (!call.attr_list("axes").empty() || call.attr("noop_with_empty_axes") != 0)
      invocation.parameters.push_back(tuple("axis", call.attr_list("axes")));
    return invocation;
  };
}

// The mean of integers is a float unless a type is named.
Invocation mean(Call& call) {
  Invocation invocation = reduction("_npi_mean")(call);
  if (const shapefuzz::DType dtype = call.input(0)->dtype; !is_float(dtype))
    invocation.parameters.push_back(word("dtype", element_type(dtype).name));
  return invocation;
}

Invocation argmax(Call& call) {
  decline_axis_of_scalar(call, call.attr("axis"));
  return {"_npi_argmax",
          {integer("axis", call.attr("axis")), flag("keepdims", call.attr("keepdims") != 0)}};
}

Invocation topk(Call& call) {
  if (call.input(1)->elements != 1) call.unsupported("k is one integer in MXNet");
  // "A global sort is performed if set k < 1", says its documentation.
  if (call.attr("k") < 1) call.unsupported("k below 1 means a sort in MXNet");
  // Unlike argmax's, its documentation does not say which of equal elements comes first.
  if (call.has_output_shapes() &&
      has_ties_along<long double>(*call.input(0),
                                  (call.attr("axis") + rank_of(call)) % rank_of(call)))
    call.unsupported("topk may name any of equal elements");
  return {
      "topk",
      {integer("axis", call.attr("axis")), integer("k", call.attr("k")), word("ret_typ", "both"),
       flag("is_ascend", call.attr("largest") == 0), word("dtype", "int64")},
      1};
}

Invocation cast(Call& call) {
  const char* name = call.has_output_shapes() ? element_type(call.output(0).dtype).name : nullptr;
  if (name == nullptr) call.unsupported("MXNet gives no i16 or bf16 arrays");
  return {"Cast", {word("dtype", name)}};
}

Invocation pad(Call& call) {
  const Ints pads = call.attr_list("pads");
  DimList widths;
  for (int axis = 0; axis < rank_of(call); ++axis)
    widths.insert(widths.end(), {pads[axis], pads[rank_of(call) + axis]});
  return {"pad", {word("mode", call.attr_text("mode")), tuple("pad_width", widths)}, 1};
}

// A 0 in the shape copies the input's dim in `reshape`, and means an empty dim in `_np_reshape`.
Invocation reshape(Call& call) {
  const Ints shape = call.attr_list("shape");
  if (call.attr("allowzero") != 0 || shape.empty())
    return {"_np_reshape", {tuple("newshape", shape)}, 1};
  if (std::ranges::min(shape) < -1) call.unsupported("-2, -3 and -4 have meanings in MXNet");
  return {"reshape", {tuple("shape", shape)}, 1};
}

Invocation slice(Call& call) {
  const Ints starts = call.attr_list("starts"), ends = call.attr_list("ends");
  const Ints axes = call.attr_list("axes"), steps = call.attr_list("steps");
  const std::int64_t rank = rank_of(call);
  if (ends.size() != starts.size() || (call.has("axes") && axes.size() != starts.size()) ||
      (call.has("steps") && steps.size() != starts.size()))
    call.unsupported("lists of different lengths cannot be spread over the axes");
  std::vector<std::string> begin(std::max(rank, call.has("axes") ? 0 : starts.size()), "None");
  std::vector<std::string> end = begin, step = begin;
  for (int item = 0; item < starts.size(); ++item) {
    if (!axes.empty() && (axes[item] < -rank || axes[item] >= rank))
      call.unsupported("slice has no list of axes");
    const std::int64_t axis = axes.empty() ? item : (axes[item] + rank) % rank;
    begin[axis] = slice_limit(starts[item]);
    end[axis] = slice_limit(ends[item]);
    if (steps.empty()) continue;
    step[axis] = slice_limit(steps[item]);
    // GetIndexRange in matrix_op-inl.h gives nothing here, as NumPy does. ONNX starts at 0.
    if (steps[item] < 0 && axis < rank && starts[item] < -call.input(0)->shape[axis])
      call.unsupported("a backward slice from before the axis is empty in MXNet");
  }
  return {"slice", {tuple("begin", begin), tuple("end", end), tuple("step", step)}, 1};
}

// MXNet documents that it pads the shorter of the shape and `reps` with 1s, where ONNX needs equal
// lengths.
Invocation tile(Call& call) {
  const Ints repeats = call.attr_list("repeats");
  if (repeats.size() != rank_of(call)) call.unsupported("reps may have any length in MXNet");
  return {"_npi_tile", {tuple("reps", repeats)}, 1};
}

Invocation transposition(Call& call) {
  if (!call.has("perm")) return {"transpose"};
  const Ints order = call.attr_list("perm");
  if (order.empty() && rank_of(call) > 0) call.unsupported("an empty list is MXNet's default");
  if (std::ranges::any_of(order, [&](auto axis) { return axis < 0 && axis >= -rank_of(call); }))
    call.unsupported("MXNet counts a negative axis from the back");
  return {"transpose", {tuple("axes", order)}};
}

Describe on_sequences(const char* op) {
  return [op](Call& call) {
    Invocation invocation{
        op, {flag("use_sequence_length", call.has("lengths")), integer("axis", call.attr("axis"))}};
    if (invocation.op == "SequenceMask")
      invocation.parameters.push_back(real("value", call.attr<double>("value")));
    return invocation;
  };
}

}  // namespace kernels::mxnet

// Translates the ONNX operators that only move elements into TFLite operators.

#include <algorithm>

#include "kernels/armnn/translations.hpp"

namespace kernels::arm_nn {
namespace {

using shapefuzz::DType;
using std::int64_t;

// Declines i32 for an operator whose signature takes every type. Arm NN's RefLayerSupport.cpp lists
// the types that CpuRef has.
void refuse_i32(Planner& plan) {
  plan.require(plan.call.input(0)->dtype != DType::i32, "CpuRef lacks this layer for i32");
}

// ONNX Slice's lists, expanded to have an entry for every axis, as TFLite needs.
struct Ranges {
  Dims starts, ends, steps;
  // A bit for each axis that is not sliced.
  std::int32_t whole_axes;
};

Ranges ranges_of(Planner& plan) {
  plan.require_rank_up_to(4, "Arm NN slices at most 4 axes");  // WorkloadData.cpp
  const Dims shape = plan.shape(0), starts = plan.attribute("starts"),
             ends = plan.attribute("ends");
  const Dims axes = plan.attribute("axes"), steps = plan.attribute("steps");
  plan.require(ends.size() == starts.size() && (!plan.has_input(3) || axes.size() == ends.size()) &&
                   (!plan.has_input(4) || steps.size() == ends.size()),
               "TFLite's lists all have the input's rank");
  const int64_t rank = std::ssize(shape);
  Ranges ranges{Dims(rank, 0), shape, Dims(rank, 1), (1 << rank) - 1};
  for (int64_t entry = 0; entry < std::ssize(starts); ++entry) {
    const int64_t named = axes.empty() ? entry : axes[entry];
    plan.require(-rank <= named && named < rank, "TFLite's slices do not name their axes");
    const int64_t axis = named < 0 ? named + rank : named;
    ranges.starts[axis] = starts[entry];
    ranges.ends[axis] = ends[entry];
    if (!steps.empty()) ranges.steps[axis] = steps[entry];
    ranges.whole_axes &= ~(1 << axis);
  }
  return ranges;
}

}  // namespace

// In TFLite a 0 in the new shape means an empty dim, as with ONNX's allowzero=1.
Plan reshape(Planner& plan) {
  const Dims target = plan.attribute("shape");
  plan.require(std::ssize(target) <= max_rank, rank_limit);
  const lite::Symbol code = {"RESHAPE", 22};
  // Two shapes must go in a tensor and not in the options: there the parser takes [] for a missing
  // shape, and TFLite's reshape.cc takes [0] for a scalar.
  if (plan.chose("armnn_target", "tensor") || target.empty() || target == Dims{0})
    return plan.op(code).operand(0).list(target).outputs();
  return plan.op(code, {"ReshapeOptions", 17}, {{{"new_shape", 0}, target}}).operand(0).outputs();
}

Plan transpose(Planner& plan) {
  Dims order = plan.attribute("perm");
  if (!plan.call.has("perm")) {
    for (int64_t axis = std::ssize(plan.shape(0)); axis > 0; --axis) order.push_back(axis - 1);
  }
  return plan.op({"TRANSPOSE", 39}).operand(0).list(order).outputs();
}

Plan concatenation(Planner& plan) {
  refuse_i32(plan);
  return plan
      .op({"CONCATENATION", 2}, {"ConcatenationOptions", 10},
          {{{"axis", 0}, plan.call.attr<std::int32_t>("axis")}})
      .operands()
      .outputs();
}

Plan split(Planner& plan) {
  refuse_i32(plan);
  const int64_t axis = plan.call.attr("axis");
  plan.require(plan.has_input(1) != plan.call.has("num_outputs"),
               "TFLite takes either sizes or a count");
  if (plan.has_input(1)) {
    const Dims sizes = plan.attribute("split");
    plan.require(std::ranges::count(sizes, -1) != 1, "to SPLIT_V, a size of -1 is what is left");
    const auto count = static_cast<std::int32_t>(sizes.size());
    plan.op({"SPLIT_V", 102}, {"SplitVOptions", 79}, {{{"num_splits", 0}, count}});
    return plan.operand(0).list(sizes).parameter({}, {axis}).outputs(count);
  }
  const auto count = plan.call.attr<std::int32_t>("num_outputs");
  plan.require(!plan.call.has_output_shapes() ||
                   std::ranges::equal(plan.call.output(0).shape, plan.call.output(count - 1).shape),
               "SPLIT's pieces are all of one size");
  plan.op({"SPLIT", 49}, {"SplitOptions", 35}, {{{"num_splits", 0}, count}});
  return plan.parameter({}, {axis}).operand(0).outputs(count);
}

// The parser has neither PADV2, which takes a value, nor MIRROR_PAD.
Plan pad(Planner& plan) {
  const Dims pads = plan.attribute("pads");
  plan.require(pads.size() % 2 == 0, "PAD's amounts come in pairs");
  plan.require(std::ranges::all_of(pads, [](int64_t amount) { return amount >= 0; }),
               "PAD removes nothing");
  const int64_t count = std::ssize(pads) / 2;
  Dims pairs;
  for (int64_t axis = 0; axis < count; ++axis)
    pairs.insert(pairs.end(), {pads[axis], pads[count + axis]});
  return plan.op({"PAD", 34}).operand(0).parameter({count, 2}, pairs).outputs();
}

// SLICE does not clamp its arguments. It takes sizes and not ends, where -1 means the rest of the
// axis.
Plan slice(Planner& plan) {
  const Dims shape = plan.shape(0);
  Ranges ranges = ranges_of(plan);
  Dims sizes(shape.size());
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const auto place = [length = shape[axis]](int64_t limit) {
      return std::clamp<int64_t>(limit < 0 ? limit + length : limit, 0, length);
    };
    const int64_t start = ranges.starts[axis] = place(ranges.starts[axis]);
    const int64_t end = ranges.ends[axis];
    sizes[axis] = end > shape[axis] ? -1 : std::max<int64_t>(place(end) - start, 0);
  }
  return plan.op({"SLICE", 65}).operand(0).list(ranges.starts).list(sizes).outputs();
}

Plan strided_slice(Planner& plan) {
  const Dims shape = plan.shape(0);
  Ranges ranges = ranges_of(plan);
  // With a negative step and a start before the axis, ONNX takes the first element and TFLite takes
  // none (strided_slice_logic.h), so clamp the start.
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (ranges.steps[axis] < 0) ranges.starts[axis] = std::max(ranges.starts[axis], -shape[axis]);
  }
  plan.op({"STRIDED_SLICE", 45}, {"StridedSliceOptions", 32},
          {{{"begin_mask", 0}, ranges.whole_axes}, {{"end_mask", 1}, ranges.whole_axes}});
  return plan.operand(0).list(ranges.starts).list(ranges.ends).list(ranges.steps).outputs();
}

}  // namespace kernels::arm_nn

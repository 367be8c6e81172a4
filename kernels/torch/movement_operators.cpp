// Registers PyTorch's operators that move, repeat or pad elements as targets.

#include <algorithm>

#include "kernels/torch/recipes.hpp"
#include "kernels/torch/table.hpp"

namespace kernels::pytorch {
namespace {

// Makes a view contiguous. Until then no kernel has moved any element, so there is nothing to test.
Value dense(Program& p, const Value& view) { return p.aten("contiguous", {view}); }

void reshape(Program& p) {
  DimList shape = p.list("shape");
  for (int axis = 0; axis < shape.size() && !p.flag("allowzero"); ++axis) {
    if (shape[axis] != 0) continue;
    p.decline_if(axis >= p.rank(), "to PyTorch a dim of 0 is never a copy");
    shape[axis] = p.dim(0, axis);
  }
  p.answer({dense(p, p.aten("reshape", {p.in(0), shape}))});
}

void transpose(Program& p) {
  DimList order = first_axes(p.rank());
  std::ranges::reverse(order);
  if (p.call.has("perm")) order = p.list("perm");
  for (const int64_t axis : order)
    p.decline_if(axis < 0 && is_axis(axis, p.rank()), "torch.permute counts axes from the back");
  p.answer({dense(p, p.aten("permute", {p.in(0), order}))});
}

// Tensor.expand broadcasts one way, and keeps a dim that is given as -1.
void expand(Program& p) {
  DimList shape = p.list("shape");
  p.decline_if(std::ranges::count(shape, -1) > 0, "Tensor.expand keeps a dim of -1");
  if (shape.size() < p.rank()) shape.insert(shape.begin(), p.rank() - shape.size(), 1);
  std::replace(shape.end() - p.rank(), shape.end(), 1, -1);
  p.answer({dense(p, p.aten("expand", {p.in(0), shape}))});
}

void tile(Program& p) {
  const DimList repeats = p.list("repeats");
  p.decline_if(repeats.size() > p.rank(), "Tensor.repeat adds axes for further counts");
  p.answer({p.aten("repeat", {p.in(0), repeats})});
}

// pixel_shuffle implements the mode CRD. For DCR, the channels are shuffled first.
void depth_to_space(Program& p) {
  p.decline_if(p.rank() == 3 || p.rank() > 4, "pixel_shuffle takes any number of batch axes");
  const int64_t block = p.call.attr("blocksize");
  const Value x =
      p.is("mode", "CRD") ? p.in(0) : p.aten("channel_shuffle", {p.in(0), block * block});
  p.answer({p.aten("pixel_shuffle", {x, block})});
}

void triangle(Program& p) {
  p.decline_if(p.has(1) && p.call.input(1)->elements != 1, "torch.triu takes one diagonal");
  p.finish(p.flag("upper") ? "triu" : "tril", {p.in(0), p.has(1) ? p.call.attr("k") : 0});
}

void concat(Program& p) {
  Values pieces;
  for (int input = 0; input < p.input_count(); ++input) {
    p.decline_if(!p.has_valid_shapes() && p.shape(input) == DimList{0},
                 "torch.cat skips a tensor of shape [0]");
    pieces.push_back(p.in(input));
  }
  p.finish("cat", {pieces, p.call.attr("axis")});
}

void split(Program& p) {
  const int64_t axis = p.call.attr("axis");
  p.decline_if(p.has(1) == p.call.has("num_outputs"), "PyTorch is given sizes or a count");
  DimList sizes = p.list("split");
  if (!p.has(1)) {
    const int64_t count = p.call.attr("num_outputs");
    p.decline_if(count < 1 || count > 64, "torch.split cannot be given so many pieces");
    sizes.assign(count, (p.dim(0, axis) + count - 1) / count);
    sizes.back() = p.dim(0, axis) - (count - 1) * sizes.front();
  }
  p.decline_if(sizes.empty(), "torch.split may give no pieces");
  const Value views = p.aten("split_with_sizes", {p.in(0), sizes, axis});
  Values pieces;
  for (int piece = 0; piece < sizes.size(); ++piece) pieces.push_back(dense(p, views[piece]));
  p.answer(pieces);
}

void slice(Program& p) {
  const DimList starts = p.list("starts");
  const DimList ends = p.list("ends");
  const DimList axes = p.has(3) ? p.list("axes") : first_axes(starts.size());
  const DimList steps = p.has(4) ? p.list("steps") : DimList(starts.size(), 1);
  p.decline_if(
      ends.size() != starts.size() || axes.size() != starts.size() || steps.size() != starts.size(),
      "PyTorch slices one axis at a time");
  Value x = p.in(0);
  for (std::size_t item = 0; item < starts.size(); ++item) {
    const int64_t axis = axes[item];
    if (steps[item] >= 0) {
      x = p.aten("slice.Tensor", {x, axis, starts[item], ends[item], steps[item]});
      continue;
    }
    // PyTorch needs a positive step, so flip the axis. Index i is then at -1 - i.
    const int64_t start = std::max(starts[item], -p.dim(0, axis));
    x = p.aten("slice.Tensor", {p.aten("flip", {x, DimList{axis}}), axis, -1 - start,
                                -1 - ends[item], -std::max(steps[item], -INT64_MAX)});
  }
  p.answer({dense(p, x)});
}

// Returns the pads in F.pad's order: before and after for each axis, starting from the last axis
// and stopping at the first that is padded.
DimList amounts_of(const Program& p) {
  const DimList pads = p.list("pads");
  const DimList axes = p.has(3) ? p.list("axes") : first_axes(p.rank());
  p.decline_if(pads.size() != 2 * axes.size(), "F.pad takes pads for any number of axes");
  DimList amounts(2 * p.rank(), 0);
  for (std::size_t item = 0; item < axes.size(); ++item) {
    p.decline_if(!is_axis(axes[item], p.rank()), "F.pad takes no axes");
    const int64_t from_back = p.rank() - 1 - from_front(axes[item], p.rank());
    amounts[2 * from_back] = pads[item];
    amounts[2 * from_back + 1] = pads[axes.size() + item];
  }
  while (amounts.size() > 2 && amounts.back() == 0 && amounts.end()[-2] == 0)
    amounts.resize(amounts.size() - 2);
  return amounts;
}

// Pads in the modes reflect, edge and wrap. The limits are those of F.pad's documentation, and of
// its kernels' shape checks.
void pad_from_elements(Program& p, const DimList& amounts) {
  const auto padded = static_cast<int64_t>(amounts.size()) / 2;
  const int64_t others = p.rank() - padded;
  p.decline_if(padded < 1 || padded > 3, "F.pad copies along at most the last three axes");
  const bool reflects = p.is("mode", "reflect");
  const bool wraps = p.is("mode", "wrap");
  for (int64_t item = 0; item < amounts.size(); ++item) {
    const int64_t length = p.dim(0, -1 - item / 2);
    p.may_refuse_if(reflects && amounts[item] >= length, "F.pad reflects only once");
    p.may_refuse_if(wraps && amounts[item] > length, "F.pad wraps only once");
    p.may_refuse_if(!wraps && length + amounts[item] + amounts[item ^ 1] == 0,
                    "F.pad must leave something of each axis");
  }
  p.may_refuse_if(!wraps && has_empty_axis(p, std::max<int64_t>(others - 1, 0)),
                  "only the batch of F.pad may be empty");
  const char* mode = reflects ? "reflect" : wraps ? "circular" : "replicate";
  if (others == 1 || others == 2) return p.answer({p.aten("pad", {p.in(0), amounts, mode})});
  const Value x = others == 0 ? p.aten("unsqueeze", {p.in(0), 0})
                              : p.aten("flatten.using_ints", {p.in(0), 0, others - 2});
  const Value y = p.aten("pad", {x, amounts, mode});
  p.answer({p.has_valid_shapes() ? p.aten("reshape", {y, p.output_shape()}) : y});
}

void pad(Program& p) {
  const DimList amounts = amounts_of(p);
  p.decline_if(p.has(2) && p.call.input(2)->elements != 1, "F.pad takes one value");
  if (!p.is("mode", "constant")) return pad_from_elements(p, amounts);
  p.answer({p.aten("constant_pad_nd", {p.in(0), amounts, p.has(2) ? number_in(p, 2) : 0})});
}

[[maybe_unused]] const bool has_movement_operators = register_rows({
    {"Concat(*)", concat, takes_out | channels_last},
    {"DepthToSpace(*)", depth_to_space, channels_last},
    {"Expand(*)", expand},
    {"Pad(*)", pad, channels_last},
    {"Reshape(*)", reshape},
    {"Slice(*)", slice},
    {"Split(*)", split},
    {"Tile(*)", tile},
    {"Transpose(*)", transpose},
    {"Trilu(*)", triangle, takes_out | in_place},
});

}  // namespace
}  // namespace kernels::pytorch

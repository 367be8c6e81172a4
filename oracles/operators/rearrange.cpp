// ONNX operators that move or repeat the elements of one tensor.
//
//   Transpose     axis i of y is axis perm[i] of x; the axes are reversed if there is no `perm`
//   Expand        broadcasts x together with `shape`
//   Tile          repeats x along each axis
//   DepthToSpace  spreads channels over square blocks of an image
//   Trilu         keeps what is on and to one side of diagonal k of each matrix, and zeroes the
//   rest

#include <numeric>

#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

Shape permuted(const Shape& shape, std::span<const int64_t> order) {
  Shape result;
  for (const int64_t axis : order) result.push_back(shape[axis]);
  return result;
}

Expected transposed(const Tensor& x, const Shape& view, std::span<const int64_t> order,
                    const TensorType& type) {
  return copy_strided(x, type, permuted(view, order), permuted(dense_strides(view), order));
}

Buffer<int64_t> all_axes(int rank) {
  Buffer<int64_t> axes(rank);
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

Buffer<int64_t> order_of(const Case& c) {
  if (c.has_attr("perm")) return c.list_attr("perm");
  Buffer<int64_t> order = all_axes(c.input(0).rank());
  std::ranges::reverse(order);
  return order;
}

void draw_transpose(Choices& choose, Draft& draft) {
  const Shape shape = choose.shape();
  draft.input(shape);
  if (shape.rank() == 0 || !choose.chance(85)) return;
  Buffer<int64_t> order = all_axes(shape.rank());
  for (int axis = 0; axis < shape.rank(); ++axis)
    std::swap(order[axis], order[choose.integer(axis, shape.rank() - 1)]);
  if (draft.may_be_invalid && choose.chance(20)) order.back() = order.front();
  draft.attr("perm", order);
}

Inferred infer_transpose(const Case& c) {
  const Tensor& x = c.input(0);
  if (!std::ranges::is_permutation(order_of(c), all_axes(x.rank())))
    return invalid("perm does not name each axis once");
  return TensorType{x.dtype, permuted(x.shape, order_of(c))};
}

void draw_expand(Choices& choose, Draft& draft) {
  const Shape full = choose.shape();
  Shape from = choose.broadcast_from(full);
  for (int64_t& dim : from) {
    if (choose.chance(25)) dim = 1;
  }
  draft.input(from);
  draft.parameter(Tensor::list(choose.chance(40) ? choose.broadcast_from(full) : full));
}

Inferred infer_expand(const Case& c) {
  if (const Validity list = check_list(c, 1); list.is_invalid()) return list;
  if (!all_within(c.input(1), {.low = 0})) return invalid("a dim is negative");
  const std::optional<Shape> shape = broadcast(c.input(0).shape, Shape::of(c.integers(1)));
  if (!shape) return invalid("the shapes do not broadcast");
  return TensorType{c.input(0).dtype, *shape};
}

Expected expand(const Case& c, OutputTypes out) {
  const Tensor& x = c.input(0);
  return copy_strided(x, out[0], out[0].shape, broadcast_strides(x.shape, out[0].shape.rank()));
}

void draw_tile(Choices& choose, Draft& draft) {
  const int rank = choose.rank();
  choose.plan_dims(rank + 1);
  draft.input(choose.dims(rank));
  Shape repeats;
  for (int axis = 0; axis < rank; ++axis) repeats.push_back(choose.chance(50) ? choose.dim() : 1);
  draft.parameter(Tensor::list(repeats));
}

Inferred infer_tile(const Case& c) {
  TensorType out = c.input(0);
  if (c.input(1).shape != Shape{out.shape.rank()})
    return invalid("there is not one count for each axis");
  if (!all_within(c.input(1), {.low = 0})) return invalid("a count is negative");
  for (int axis = 0; axis < out.shape.rank(); ++axis)
    out.shape[axis] = Shape{out.shape[axis], c.input(1).integer(axis)}.elements();
  return out;
}

Expected tile(const Case& c, OutputTypes out) {
  const Values<Element> x(c.input(0));
  return tabulate(out[0], [&](Index at) {
    for (int axis = 0; axis < x.rank(); ++axis) at[axis] %= x.dim(axis);
    return x[at];
  });
}

void draw_depth_to_space(Choices& choose, Draft& draft) {
  choose.plan_dims(5);
  const int64_t block = choose.dim({.min = 1, .max = 8});
  const Shape shape = choose.dims(4);
  draft.attr("blocksize", draft.may_be_invalid && choose.chance(20) ? 0 : block);
  draft.attr("mode", choose.one_of<Name>({"DCR", "CRD"}));
  draft.input(shape.with(1, shape[1] * block * block));
}

Inferred infer_depth_to_space(const Case& c) {
  const Tensor& x = c.input(0);
  const int64_t block = c.attr("blocksize");
  if (x.rank() != 4) return invalid("the rank is not 4");
  if (block < 1 || x.dim(1) % block != 0 || x.dim(1) / block % block != 0)
    return invalid("the channels do not fill whole blocks");
  return TensorType{x.dtype,
                    {x.dim(0), x.dim(1) / block / block, Shape{x.dim(2), block}.elements(),
                     Shape{x.dim(3), block}.elements()}};
}

Expected depth_to_space(const Case& c, OutputTypes out) {
  const Tensor& x = c.input(0);
  if (x.size() == 0) return Tensor::unset(x.dtype, out[0].shape);
  const int64_t block = c.attr("blocksize");
  const int64_t depth = out[0].shape[1];
  return c.text_attr("mode") == "DCR"
             ? transposed(x, {x.dim(0), block, block, depth, x.dim(2), x.dim(3)},
                          Shape{0, 3, 4, 1, 5, 2}, out[0])
             : transposed(x, {x.dim(0), depth, block, block, x.dim(2), x.dim(3)},
                          Shape{0, 1, 4, 2, 5, 3}, out[0]);
}

void draw_trilu(Choices& choose, Draft& draft) {
  const Shape shape = choose.shape({.min_rank = 2});
  draft.attr("upper", choose.integer(0, 1));
  draft.input(shape);
  if (!choose.chance(75)) return;
  draft.parameter(Tensor::scalar(
      choose.chance(5) ? choose.one_of<int64_t>({INT32_MAX, INT32_MIN, int64_t{1} << 32})
                       : choose.integer(-shape[shape.rank() - 2] - 1, shape.back() + 1)));
}

Inferred infer_trilu(const Case& c) {
  if (c.input(0).rank() < 2) return invalid("the rank is below 2");
  const Validity scalar = check_scalar(c, 1);
  if (scalar.is_invalid()) return scalar;
  return {c.input(0), scalar & check_flags(c, {"upper"})};
}

Expected trilu(const Case& c, OutputTypes out) {
  const Values<Element> x(c.input(0));
  const Tensor zero = Tensor::zeros(out[0].dtype, {});
  const int64_t k = c.has_input(1) ? c.input(1).integer(0) : 0;
  const bool keeps_upper = c.attr("upper") != 0;
  return tabulate(out[0], [&](const Index& at) {
    const int64_t diagonal = at.back() - at[at.rank() - 2];
    return (keeps_upper ? diagonal >= k : diagonal <= k) ? x[at] : Element{zero.element(0)};
  });
}

const bool transpose_registered = register_operator({
    .name = "Transpose",
    .inputs = {{"data", all_types}},
    .attributes = {{.name = "perm", .type = AttributeType::integers, .is_axis = true}},
    .draw = draw_transpose,
    .infer = infer_transpose,
    .reference =
        [](const Case& c, OutputTypes out) {
          return transposed(c.input(0), c.input(0).shape, order_of(c), out[0]);
        },
    .rounds = false,
});

const bool expand_registered = register_operator({
    .name = "Expand",
    .inputs = {{"input", all_types}, integer_list("shape")},
    .draw = draw_expand,
    .infer = infer_expand,
    .reference = expand,
    .rounds = false,
});

const bool tile_registered = register_operator({
    .name = "Tile",
    .inputs = {{"input", all_types}, integer_list("repeats")},
    .draw = draw_tile,
    .infer = infer_tile,
    .reference = tile,
    .rounds = false,
});

const bool depth_to_space_registered = register_operator({
    .name = "DepthToSpace",
    .inputs = {{"input", all_types}},
    .attributes = {required({"blocksize"}), word_attribute("mode", {"DCR", "CRD"})},
    .draw = draw_depth_to_space,
    .infer = infer_depth_to_space,
    .reference = depth_to_space,
    .rounds = false,
});

const bool trilu_registered = register_operator({
    .name = "Trilu",
    .inputs = {{"input", all_types},
               {"k", {DType::i64}, TypeGroup::own, true, false, Parameter::scalar}},
    .attributes = {integer_attribute("upper", 1)},
    .draw = draw_trilu,
    .infer = infer_trilu,
    .reference = trilu,
    .rounds = false,
});

}  // namespace
}  // namespace shapefuzz

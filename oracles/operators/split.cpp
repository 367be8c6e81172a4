// ONNX Split: cuts a tensor into pieces along `axis`. `split` gives their sizes. Otherwise there
// are `num_outputs` equal pieces, of which the last may be smaller: 7 elements in 3 give 3, 3 and
// 1.

#include <numeric>

#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

// Each piece is a guarded tensor of its own, so an attribute must not ask for millions.
constexpr int64_t max_pieces = 64;

void draw(Choices& choose, Draft& draft) {
  const Shape shape = choose.shape({.min_rank = 1});
  const int64_t axis = choose.axis(shape.rank());
  int64_t left = shape[wrap(axis, shape.rank())];
  const int64_t count = choose.one_of({2, 2, 1, 3, 4, 7});
  draft.attr("axis", axis);
  draft.input(shape);
  if (choose.chance(40)) {
    draft.attr("num_outputs", choose.chance(10) ? count : std::clamp<int64_t>(left, 1, count));
    return;
  }
  Buffer<int64_t> sizes;
  while (sizes.size() + 1 < count) left -= sizes.emplace_back(choose.integer(0, left));
  sizes.push_back(left);
  draft.parameter(Tensor::list(sizes));
}

Inferred infer(const Case& c) {
  const Tensor& x = c.input(0);
  const std::optional<int> axis = normalize_axis(c.attr("axis"), x.rank());
  if (!axis) return invalid("the axis is out of range");
  if (c.has_input(1) == c.has_attr("num_outputs"))
    return invalid("there must be either split or num_outputs");
  const int64_t length = x.dim(*axis);
  const int64_t count = c.has_input(1) ? c.input(1).size() : c.attr("num_outputs");
  if (count < 1) return invalid("there are no pieces");
  if (count > max_pieces) return out_of_contract("there are more pieces than shapefuzz allows");

  Buffer<int64_t> sizes = c.integers(1);
  if (!c.has_input(1)) {
    sizes.assign(count, (length + count - 1) / count);
    sizes.back() = length - (count - 1) * sizes.front();
    if (sizes.back() < 0) return out_of_contract("nothing is left for the last pieces");
  } else if (c.input(1).rank() != 1 || !all_within(c.input(1), {0, length}) ||
             std::reduce(sizes.begin(), sizes.end()) != length) {
    return invalid("the sizes do not add up to the axis");
  }
  Buffer<TensorType> pieces;
  for (const int64_t size : sizes) pieces.push_back({x.dtype, x.shape.with(*axis, size)});
  return pieces;
}

Expected reference(const Case& c, OutputTypes out) {
  const Strides strides = dense_strides(c.input(0).shape);
  Expected pieces;
  int64_t start = 0;
  for (const TensorType& piece : out) {
    pieces = std::move(pieces) +
             copy_strided(c.input(0), piece, piece.shape, strides, start * strides[axis_of(c)]);
    start += piece.shape[axis_of(c)];
  }
  return pieces;
}

const bool registered = register_operator({
    .name = "Split",
    .inputs = {{"input", all_types}, integer_list("split", true)},
    .attributes = {axis_attribute("axis", 0), {"num_outputs"}},
    .has_variadic_output = true,
    .draw = draw,
    .infer = infer,
    .reference = reference,
    .computes_values = false,
});

}  // namespace
}  // namespace shapefuzz

// Registers PyTorch's gathers and scatters as targets.

#include <algorithm>

#include "kernels/common/input_values.hpp"
#include "kernels/torch/recipes.hpp"
#include "kernels/torch/table.hpp"

namespace kernels::pytorch {
namespace {

// Returns the indices with negative ones wrapped. Only x[indices] accepts those: index_select,
// gather and scatter do not.
Value indices_from_front(Program& p, int64_t axis) {
  const Value indices = p.in(1);
  if (!holds_any(*p.call.input(1), [](double index) { return index < 0; })) return indices;
  return p.aten("add.Tensor", {indices, p.aten("lt.Scalar", {indices, 0})},
                {{"alpha", p.dim(0, axis)}});
}

void gather_by_index(Program& p) {
  const int64_t axis = p.call.attr("axis");
  p.decline_if(axis < -p.rank() || axis > p.rank(), "x[indices] cannot be given that axis");
  OptionalValues indices(from_front(axis, p.rank()));
  indices.emplace_back(p.in(1));
  p.finish("index.Tensor", {p.in(0), indices});
}

void gather_by_select(Program& p) {
  const int64_t axis = axis_of(p);
  const Value indices = indices_from_front(p, axis);
  if (p.rank(1) == 1) return p.finish("index_select", {p.in(0), axis, indices});
  const Value list = p.aten("flatten.using_ints", {indices});
  p.answer({p.aten("reshape", {p.aten("index_select", {p.in(0), axis, list}), p.output_shape()})});
}

// The documentation of torch.gather and Tensor.scatter_ says that an empty index is not checked.
void decline_unchecked_shapes(const Program& p) {
  p.decline_if(!p.has_valid_shapes() && p.is_empty(1), "an empty index may have any shape");
  for (int input = 0; input < p.input_count(); ++input)
    p.decline_if(p.rank(input) == 0, "PyTorch takes a scalar for a vector of one");
}

void gather_elements(Program& p) {
  decline_unchecked_shapes(p);
  const int64_t axis = axis_of(p);
  p.finish("gather", {p.in(0), axis, indices_from_front(p, axis)});
}

void scatter_elements(Program& p) {
  decline_unchecked_shapes(p);
  p.decline_if(
      p.shape(1) != p.shape(2) && std::ranges::equal(p.shape(1), p.shape(2), std::less_equal()),
      "Tensor.scatter_ takes a src that is larger than its index");
  const int64_t axis = axis_of(p);
  Arguments arguments = {p.in(0), axis, indices_from_front(p, axis), p.in(2)};
  if (p.is("reduction", "none")) return p.finish("scatter.src", arguments);
  if (p.is("reduction", "add")) return p.finish("scatter_add", arguments);
  arguments.emplace_back(p.is("reduction", "mul")   ? "prod"
                         : p.is("reduction", "max") ? "amax"
                                                    : "amin");
  p.finish("scatter_reduce.two", arguments);
}

// Splits the index tuples of GatherND or ScatterND into the list that x[indices] takes: one tensor
// for each batch axis, and one for each position in a tuple.
OptionalValues tuple_indices(Program& p, int64_t batch_axes) {
  p.decline_if(!p.has_valid_shapes(), "x[indices] takes more shapes than ONNX does");
  OptionalValues indices;
  for (int64_t axis = 0; axis < batch_axes; ++axis) {
    DimList shape(p.rank(1) - 1, 1);
    shape[axis] = p.dim(1, axis);
    const Value range = p.aten("arange", {shape[axis]}, {{"device", SameDevice()}});
    indices.emplace_back(p.aten("reshape", {range, shape}));
  }
  for (int64_t place = 0; place < p.dim(1, -1); ++place)
    indices.emplace_back(p.aten("select.int", {p.in(1), -1, place}));
  return indices;
}

void gather_tuples(Program& p) {
  p.finish("index.Tensor", {p.in(0), tuple_indices(p, p.call.attr("batch_dims"))});
}

void scatter_tuples(Program& p) {
  p.finish("index_put", {p.in(0), tuple_indices(p, 0), p.in(2), p.is("reduction", "add")});
}

void index_put(Program& p) {
  const int last = p.input_count() - 1;
  OptionalValues indices;
  for (int input = 1; input < last; ++input) indices.emplace_back(p.in(input));
  p.finish("index_put", {p.in(0), indices, p.in(last), p.flag("accumulate")});
}

// index_put can only assign or add.
[[maybe_unused]] const bool has_indexing_operators = register_rows({
    // clang-format off
    {"Gather(*)", gather_by_index, takes_out},
    {"Gather(*)", gather_by_select, takes_out, "index_select"},
    {"GatherElements(*)", gather_elements, takes_out},
    {"GatherND(*)", gather_tuples, takes_out},
    {"IndexPut(*)", index_put, in_place},
    {"IndexPut(x: float[rows, cols], mask: bool[rows], values: float[chosen, cols], accumulate=0|1) -> y", index_put, in_place, "mask"},
    {"ScatterElements(*)", scatter_elements, takes_out | in_place},
    {"ScatterND(data: float|i8|i16|i32|i64|u8|bool[...], indices: i64[...], updates: float|i8|i16|i32|i64|u8|bool[...], reduction=none|add) -> y", scatter_tuples, in_place},
    {"Gather(data: float[...], indices: i32|i64[...], axis=*) -> y backward(dy) -> ddata", gather_by_index},
    // clang-format on
});

}  // namespace
}  // namespace kernels::pytorch

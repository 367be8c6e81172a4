#include "kernels/common/index_put_plan.hpp"

#include "kernels/common/indices.hpp"

namespace kernels {
namespace {

const TensorView& values_of(Call& call) { return *call.input(call.input_count() - 1); }

// Drops leading dims of 1, since PyTorch lets the values have a higher rank than their destination.
Ints value_shape(Call& call) {
  Ints shape = values_of(call).shape;
  while (!shape.empty() && shape[0] == 1) shape = from(shape, 1);
  return shape;
}

bool is_mask(const TensorView& index) { return index.dtype == DType::boolean; }

// Returns the axis of x that follows those which this index covers.
int64_t axis_after(Call& call, const TensorView& index, int64_t axis) {
  const Ints shape = call.input(0)->shape;
  const int64_t covered = is_mask(index) ? index.shape.size() : 1;
  if (axis + covered > shape.size()) call.reject("there are too many indices");
  if (is_mask(index) && !equal(index.shape, before(from(shape, axis), covered))) {
    call.reject("a mask does not have the shape of its axes");
  }
  return axis + covered;
}

Dims checked_target(Call& call, Ints index_shape, Ints slice_shape) {
  Dims target(index_shape);
  target.append(slice_shape);
  if (values_of(call).dtype != call.input(0)->dtype) call.reject("x and the values differ in type");
  if (!equal(broadcast(call, value_shape(call), target), target)) {
    call.reject("the values cannot be broadcast to the indexed shape");
  }
  return target;
}

// Holds what one index tensor adds to each slice's offset. A mask acts as the list of its true
// positions.
struct Selection {
  Dims shape;
  std::vector<int64_t> offsets;
};

Selection select_by_mask(const TensorView& mask, int64_t stride) {
  Selection selection;
  for (int64_t position = 0; position < mask.elements; ++position) {
    if (static_cast<const bool*>(mask.data)[position])
      selection.offsets.push_back(position * stride);
  }
  selection.shape.append(static_cast<int64_t>(selection.offsets.size()));
  return selection;
}

Selection select_by_index(Call& call, const TensorView& index, int64_t extent, int64_t stride) {
  check_range(call, index, -extent, extent - 1);
  Selection selection = {Dims(index.shape), std::vector<int64_t>(index.elements)};
  for (int64_t position = 0; position < index.elements; ++position) {
    selection.offsets[position] = Indices(index).wrapped(position, extent) * stride;
  }
  return selection;
}

}  // namespace

std::vector<TensorView> index_tensors(Call& call) {
  if (call.input_count() < 3) call.reject("there is no index");
  std::vector<TensorView> indices;
  for (int input = 1; input + 1 < call.input_count(); ++input)
    indices.push_back(*call.input(input));
  return indices;
}

IndexPutPlan plan_index_put(Call& call, const std::vector<TensorView>& indices) {
  const Ints shape = call.input(0)->shape;
  std::vector<Selection> selections;
  Dims index_shape;
  int64_t axis = 0;
  for (const TensorView& index : indices) {
    axis = axis_after(call, index, axis);
    const int64_t stride = product(from(shape, axis));
    selections.push_back(is_mask(index) ? select_by_mask(index, stride)
                                        : select_by_index(call, index, shape[axis - 1], stride));
    index_shape = broadcast(call, index_shape, selections.back().shape);
  }

  const Dims target = checked_target(call, index_shape, from(shape, axis));
  if (product(target) == 0) return {};
  IndexPutPlan plan = {.slice_offsets = std::vector<int64_t>(product(index_shape)),
                       .slice_length = product(from(shape, axis)),
                       .values = broadcast_walk(value_shape(call), target)};
  for (const Selection& selection : selections) {
    const Walk walk = broadcast_walk(selection.shape, index_shape);
    for (std::size_t slice = 0; slice < plan.slice_offsets.size(); ++slice) {
      plan.slice_offsets[slice] += selection.offsets[walk.offset(slice)];
    }
  }
  return plan;
}

void check_index_put_shapes(Call& call) {
  constexpr int64_t one = 1;
  Dims index_shape;
  int64_t axis = 0;
  bool has_mask = false;
  for (const TensorView& index : index_tensors(call)) {
    axis = axis_after(call, index, axis);
    has_mask |= is_mask(index);
    index_shape = broadcast(call, index_shape, is_mask(index) ? Ints(&one, 1) : index.shape);
  }

  // A mask may select any number of places, so it is taken to select as many as there are values.
  const Ints slice_shape = from(call.input(0)->shape, axis);
  const Ints values = value_shape(call);
  if (has_mask && values.size() > slice_shape.size()) {
    const int64_t selected = values[values.size() - slice_shape.size() - 1];
    index_shape = broadcast(call, index_shape, Ints(&selected, 1));
  }
  checked_target(call, index_shape, slice_shape);
}

}  // namespace kernels

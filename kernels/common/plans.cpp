#include "kernels/common/plans.hpp"

namespace kernels {
namespace {

SequencePlan plan_with_time_axis(Call& call, int64_t time_axis) {
  const Ints shape = call.shape("x");
  if (shape.size() < 2) call.reject("sequences need a time axis and a batch axis");
  if (time_axis != 0 && time_axis != 1) call.reject("the time axis must be 0 or 1");
  SequencePlan plan = {.steps = shape[time_axis],
                       .batch = shape[1 - time_axis],
                       .row_length = product(from(shape, 2)),
                       .time_major = time_axis == 0};
  if (call.has("lengths")) {
    if (!equal(call.shape("lengths"), Ints(&plan.batch, 1))) {
      call.reject("there must be one length per sequence");
    }
    plan.lengths = Indices(call.tensor("lengths"));
  }
  return plan;
}

// Like `product`, but rejects the call on overflow, which dims from an attribute can cause.
int64_t checked_product(Call& call, Ints dims) {
  int64_t result = 1;
  bool overflows = false;
  for (const int64_t dim : dims) {
    if (dim == 0) return 0;
    overflows |= __builtin_mul_overflow(result, dim, &result);
  }
  if (overflows) call.reject("the shape has too many elements");
  return result;
}

void check_same_type(Call& call) {
  if (call.dtype("a") != call.dtype("b")) call.reject("the operands differ in type");
}

}  // namespace

SequencePlan plan_sequences(Call& call) { return plan_with_time_axis(call, call.attr("axis")); }

SequencePlan plan_sequence_reverse(Call& call) {
  if (call.attr("axis") != 0) call.reject("the time axis must be 0");
  return plan_with_time_axis(call, 0);
}

SequencePlan plan_reverse_sequence(Call& call) {
  const SequencePlan plan = plan_with_time_axis(call, call.attr("time_axis"));
  if (call.attr("batch_axis") != (plan.time_major ? 1 : 0)) {
    call.reject("the batch axis must be the other of the first two");
  }
  return plan;
}

AxisPlan plan_axis(Call& call) {
  const Ints shape = call.shape("x");
  const int64_t axis = checked_axis(call, call.attr("axis"), shape.size());
  return {axis, product(before(shape, axis)), shape[axis], product(from(shape, axis + 1))};
}

Dims reshaped_dims(Call& call) {
  const Ints old_shape = call.shape("x");
  const Ints requested = call.attr_list("shape");
  if (requested.size() > max_rank) call.unsupported("the rank is above 16");

  Dims shape(requested);
  int64_t inferred_axis = -1;
  for (int64_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] < -1) call.reject("a dim is negative");
    if (shape[axis] == -1) {
      if (inferred_axis >= 0) call.reject("only one dim can be inferred");
      inferred_axis = axis;
      shape[axis] = 1;
    } else if (shape[axis] == 0 && call.attr("allowzero") == 0) {
      if (axis >= old_shape.size()) call.reject("there is no dim for a 0 to copy");
      shape[axis] = old_shape[axis];
    }
  }

  const int64_t elements = product(old_shape);
  if (inferred_axis >= 0) {
    const int64_t others = checked_product(call, shape);
    if (others == 0) call.reject("a dim cannot be inferred beside a zero");
    shape[inferred_axis] = elements / others;
  }
  if (checked_product(call, shape) != elements) call.reject("the number of elements would change");
  return shape;
}

BroadcastPlan plan_broadcast(Call& call) {
  check_same_type(call);
  const Dims shape = broadcast(call, call.shape("a"), call.shape("b"));
  return {shape, broadcast_walk(call.shape("a"), shape), broadcast_walk(call.shape("b"), shape)};
}

MatMulPlan plan_matmul(Call& call) {
  check_same_type(call);
  const Ints a = call.shape("a");
  const Ints b = call.shape("b");
  if (a.empty() || b.empty()) call.reject("a scalar is not a matrix");

  // A vector is a row on the left and a column on the right, and that dim is dropped again.
  const bool a_is_matrix = a.size() > 1;
  const bool b_is_matrix = b.size() > 1;
  const Ints a_batch = before(a, a_is_matrix ? a.size() - 2 : 0);
  const Ints b_batch = before(b, b_is_matrix ? b.size() - 2 : 0);
  if (a[a.size() - 1] != b[b_batch.size()]) call.reject("the inner dims differ");

  const Dims batch = broadcast(call, a_batch, b_batch);
  MatMulPlan plan = {.shape = batch,
                     .batches = product(batch),
                     .rows = a_is_matrix ? a[a.size() - 2] : 1,
                     .depth = a[a.size() - 1],
                     .cols = b_is_matrix ? b[b.size() - 1] : 1,
                     .a = broadcast_walk(a_batch, batch),
                     .b = broadcast_walk(b_batch, batch)};
  if (a_is_matrix) plan.shape.append(plan.rows);
  if (b_is_matrix) plan.shape.append(plan.cols);
  return plan;
}

ReducePlan plan_reduction(Call& call) {
  const Ints shape = call.shape("x");
  const Ints axes = call.attr_list("axes");
  bool is_listed[max_rank] = {};
  for (const int64_t listed : axes) {
    const int64_t axis = checked_axis(call, listed, shape.size());
    if (is_listed[axis]) call.reject("an axis is repeated");
    is_listed[axis] = true;
  }

  const bool reduces_all = axes.empty() && call.attr("noop_with_empty_axes") == 0;
  const bool keeps_dims = call.attr("keepdims") != 0;
  ReducePlan plan;
  for (int64_t axis = 0; axis < shape.size(); ++axis) {
    const bool is_reduced = reduces_all || is_listed[axis];
    plan.kept.append(is_reduced ? 1 : shape[axis]);
    if (keeps_dims || !is_reduced) plan.shape.append(plan.kept[axis]);
  }
  return plan;
}

}  // namespace kernels

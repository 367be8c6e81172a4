// ONNX MatMul: NumPy's matmul. A vector operand is a matrix whose added axis is then dropped, and
// the axes before the last two broadcast.

#include "oracles/fast/matrix_product.hpp"
#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  const int batch_rank = choose.weighted({55, 27, 12, 3, 2, 1});
  choose.plan_dims(batch_rank + 3);
  const int64_t m = choose.dim();
  const int64_t k = choose.dim();
  const int64_t n = choose.dim();
  const Shape batch = choose.dims(batch_rank);
  draft.input(choose.chance(10) ? Shape{k} : choose.broadcast_from(batch) + Shape{m, k});
  draft.input(choose.chance(10) ? Shape{k} : choose.broadcast_from(batch) + Shape{k, n});
}

struct Operands {
  Shape a_batch, b_batch;
  int64_t m, a_depth, b_depth, n;
};

Operands operands_of(const Case& c) {
  const Shape a = c.input(0).rank() == 1 ? Shape{1} + c.input(0).shape : c.input(0).shape;
  const Shape b = c.input(1).rank() == 1 ? c.input(1).shape + Shape{1} : c.input(1).shape;
  return {a.slice(0, a.rank() - 2), b.slice(0, b.rank() - 2),
          a[a.rank() - 2],          a.back(),
          b[b.rank() - 2],          b.back()};
}

Inferred infer(const Case& c) {
  if (c.input(0).rank() == 0 || c.input(1).rank() == 0) return invalid("an operand is a scalar");
  const Operands operands = operands_of(c);
  if (operands.a_depth != operands.b_depth) return invalid("the inner dims differ");
  std::optional<Shape> shape = broadcast(operands.a_batch, operands.b_batch);
  if (!shape) return invalid("the batch dims do not broadcast");
  if (c.input(0).rank() > 1) shape->push_back(operands.m);
  if (c.input(1).rank() > 1) shape->push_back(operands.n);
  return TensorType{c.input(0).dtype, *shape};
}

Expected reference(const Case& c, OutputTypes out) {
  if (out[0].shape.elements() == 0) return Tensor::unset(out[0].dtype, out[0].shape);
  const Operands operands = operands_of(c);
  const int64_t depth = operands.a_depth;
  const Shape batch = *broadcast(operands.a_batch, operands.b_batch);
  const Strides a_matrix = broadcast_strides(operands.a_batch, batch.rank());
  const Strides b_matrix = broadcast_strides(operands.b_batch, batch.rank());

  return with_numbers_of(out[0].dtype, [&]<class T>() {
    const Values<T> a(c.input(0));
    Output<T> y(out[0]);
    int64_t position = 0;
    for_each_index(batch, [&](const Index& at) {
      multiply(
          Matrix<T>{a.data() + offset_of(at, a_matrix) * operands.m * depth, operands.m, depth},
          InputMatrix{c.input(1), offset_of(at, b_matrix) * depth * operands.n, depth, operands.n},
          [&](int64_t, int64_t, const T& sum) { y.set(position++, sum); });
    });
    return y.finish();
  });
}

const bool registered = register_operator({
    .name = "MatMul",
    .inputs = {{"a", float_types | index_types}, {"b", float_types | index_types}},
    .draw = draw,
    .infer = infer,
    .domain = [](const Case& c,
                 int) { return domain_of_products(c.input(0).dtype, c.input(0).shape.back()); },
    .reference = reference,
    .steps_per_output = [](const Case& c) { return c.input(0).shape.back(); },
});

}  // namespace
}  // namespace shapefuzz

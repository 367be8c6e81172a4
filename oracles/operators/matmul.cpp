// ONNX MatMul: NumPy's matmul. A vector operand is a matrix whose added axis is then dropped, and
// the axes before the last two broadcast.

#include "oracles/operators/matmul.hpp"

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

Inferred infer(const Case& c) {
  const Tensor& a = c.input(0);
  const Tensor& b = c.input(1);
  if (a.rank() == 0 || b.rank() == 0) return invalid("an operand is a scalar");
  const ProductSizes n = sizes_of_product(a.shape, b.shape);
  if (n.a_depth != n.b_depth) return invalid("the inner dims differ");
  const std::optional<Shape> shape = matmul_shape(a.shape, b.shape);
  if (!shape) return invalid("the batch dims do not broadcast");
  return TensorType{a.dtype, *shape};
}

const bool registered = register_operator({
    .name = "MatMul",
    .inputs = {{"a", float_types | index_types}, {"b", float_types | index_types}},
    .draw = draw,
    .infer = infer,
    .domain = [](const Case& c,
                 int) { return domain_of_products(c.input(0).dtype, c.input(0).shape.back()); },
    .formula =
        on_numbers([](const Case&, const auto& in, OutputTypes) { return matmul(in[0], in[1]); }),
    .fast_path = [](const Case& c,
                    OutputTypes out) { return fast_matmul(c.input(0), c.input(1), out[0]); },
    .steps_per_output = [](const Case& c) { return c.input(0).shape.back(); },
});

}  // namespace

std::optional<Shape> matmul_shape(const Shape& a, const Shape& b) {
  const ProductSizes n = sizes_of_product(a, b);
  std::optional<Shape> shape = broadcast(n.a_batch, n.b_batch);
  if (shape && a.rank() > 1) shape->push_back(n.rows);
  if (shape && b.rank() > 1) shape->push_back(n.columns);
  return shape;
}

}  // namespace shapefuzz

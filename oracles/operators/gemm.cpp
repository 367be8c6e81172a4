// ONNX Gemm: alpha * a b + beta * c, where either matrix may be transposed first and c broadcasts.
// From opset 29, `a` may have any rank but 0, and c is ignored if beta is 0.

#include "oracles/fast/matrix_product.hpp"
#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  const Shape sizes = choose.dims(3);
  const int64_t m = sizes[0], k = sizes[1], n = sizes[2];
  const bool transposes_a = choose.chance(30);
  const bool transposes_b = choose.chance(40);
  draft.attr("transA", int64_t{transposes_a});
  draft.attr("transB", int64_t{transposes_b});
  for (const Name factor : {Name("alpha"), Name("beta")}) {
    draft.attr(factor, is_float(draft.dtype)
                           ? double{choose.one_of({1.0F, 1.0F, 1.0F, 0.0F, -2.0F, 0.35F})}
                           : choose.one_of({1.0, 1.0, 0.0, -2.0}));
  }
  if (draft.is_named("onnx_opset")) draft.attr("onnx_opset", 29);
  const Shape batch = draft.is_named("onnx_opset") && choose.chance(40) ? choose.dims(1) : Shape();
  draft.input(batch + (transposes_a ? Shape{k, m} : Shape{m, k}));
  draft.input(transposes_b ? Shape{n, k} : Shape{k, n});
  if (choose.chance(70)) draft.input(choose.chance(30) ? Shape{n} : choose.broadcast_from({m, n}));
}

bool is_transposed(const Case& c, int input) {
  return c.attr(input == 0 ? "transA" : "transB") != 0;
}

// Returns the shape of a or b once it is transposed.
Shape oriented(const Case& c, int input) {
  const Shape& shape = c.input(input).shape;
  const int rank = shape.rank();
  if (!is_transposed(c, input) || rank < 2) return shape;
  return shape.slice(0, rank - 2) + Shape{shape[rank - 1], shape[rank - 2]};
}

Inferred infer(const Case& c) {
  if ((is_from_opset(c, 29) ? c.input(0).rank() == 0 : c.input(0).rank() != 2) ||
      c.input(1).rank() != 2)
    return invalid("an operand is not a matrix");
  const Shape a = oriented(c, 0);
  const Shape b = oriented(c, 1);
  if (a.back() != b[0]) return invalid("the inner dims differ");
  const TensorType y{c.input(0).dtype, a.with(a.rank() - 1, b[1])};
  if (c.has_input(2) && !broadcasts_to(c.input(2).shape, y.shape))
    return invalid("c does not broadcast to the product");
  for (const double factor : {c.real_attr("alpha"), c.real_attr("beta")}) {
    if (!is_float(y.dtype) && (factor != std::trunc(factor) || std::fabs(factor) >= 0x1p31))
      return {y, out_of_contract("integers are scaled by a fraction")};
  }
  return y;
}

// Returns the matrix of a or b that starts at position `first`. A vector is one row.
template <class T>
Matrix<T> operand(const Case& c, int input, const Values<T>& values, int64_t first = 0) {
  const int rank = values.rank();
  if (rank == 1) return {values, first, 1, values.dim(0)};
  const Matrix<T> matrix{values, first, values.dim(rank - 2), values.dim(rank - 1)};
  return is_transposed(c, input) ? matrix.transposed() : matrix;
}

const auto formula = on_numbers([]<class T>(const Case& c, const Inputs<T>& in, OutputTypes out) {
  const double alpha = c.real_attr("alpha");
  const double beta = c.real_attr("beta");
  Values<T> y(out[0].shape);
  if (y.size() == 0) return y;

  // An alpha of 0 is applied last, since a kernel may then multiply a sum that has overflowed by 0.
  const double alpha_first = alpha == 0 && is_float(out[0].dtype) ? 1 : alpha;
  Values<T> a = in[0].copy();
  for (T& x : a.numbers()) x = scaled_by(x, alpha_first);
  const Matrix<T> b = operand(c, 1, in[1]);
  for (int64_t row = 0; row * b.columns < y.size(); row += operand(c, 0, a).rows)
    multiply(operand(c, 0, a, row * b.rows), b, &y.numbers()[row * b.columns]);
  const bool adds_c = c.has_input(2) && !(beta == 0 && is_from_opset(c, 29));
  if (alpha == 1 && !adds_c) return y;

  T* sum = y.numbers().data();
  for_each_index(y.shape(), [&](const Index& at) {
    const T product = alpha == 0 ? scaled_by(*sum, 0) : *sum;
    *sum++ = after_several_steps(
        sum_with_bias(product, stored(scaled_by(adds_c ? in[2][at] : T(), beta))));
  });
  return y;
});

constexpr DTypeSet types = float_types | index_types;

const bool registered = register_operator({
    .name = "Gemm",
    .inputs = {{"a", types}, {"b", types}, {.name = "c", .dtypes = types, .optional = true}},
    .attributes = {real_attribute("alpha", 1), real_attribute("beta", 1),
                   integer_attribute("transA", 0), integer_attribute("transB", 0),
                   opset_attribute()},
    .draw = draw,
    .infer = infer,
    .domain = [](const Case& c,
                 int) { return domain_of_products(c.input(0).dtype, oriented(c, 0).back()); },
    .arithmetic =
        [](const Case& c, Arithmetic usual) {
          return scaling_at_any_stage(usual, c.real_attr("alpha"));
        },
    .formula = formula,
    .steps_per_output = [](const Case& c) { return oriented(c, 0).back(); },
});

}  // namespace
}  // namespace shapefuzz

// ONNX Gemm: alpha * a b + beta * c, where either matrix may be transposed first and c broadcasts.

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
  draft.input(transposes_a ? Shape{k, m} : Shape{m, k});
  draft.input(transposes_b ? Shape{n, k} : Shape{k, n});
  if (choose.chance(70)) draft.input(choose.chance(30) ? Shape{n} : choose.broadcast_from({m, n}));
}

// Something that a matrix has one of for each axis, once it is transposed.
Shape oriented(const Case& c, int input, const Shape& pair) {
  return c.attr(input == 0 ? "transA" : "transB") != 0 ? Shape{pair[1], pair[0]} : pair;
}

Inferred infer(const Case& c) {
  if (c.input(0).rank() != 2 || c.input(1).rank() != 2)
    return invalid("an operand is not a matrix");
  const Shape a = oriented(c, 0, c.input(0).shape);
  const Shape b = oriented(c, 1, c.input(1).shape);
  if (a[1] != b[0]) return invalid("the inner dims differ");
  const TensorType y{c.input(0).dtype, {a[0], b[1]}};
  if (c.has_input(2) && !broadcasts_to(c.input(2).shape, y.shape))
    return invalid("c does not broadcast to the product");
  for (const double factor : {c.real_attr("alpha"), c.real_attr("beta")}) {
    if (!is_float(y.dtype) && (factor != std::trunc(factor) || std::fabs(factor) >= 0x1p31))
      return {y, out_of_contract("integers are scaled by a fraction")};
  }
  return y;
}

// BLAS does not read what is scaled by zero, where the formula would spread a NaN.
Real scaled(const Real& x, double factor) {
  if (factor == 0 && !(std::isfinite(x.value()) && std::isfinite(x.bound())))
    return Real::undecided();
  return factor == 1 ? x : product_term(stored(factor), x);
}
Whole scaled(const Whole& x, double factor) { return x * static_cast<int64_t>(factor); }

Real finish(const Real& sum, const Real& addend) {
  return after_several_steps(sum_with_bias(sum, stored(addend)));
}
Whole finish(const Whole& sum, const Whole& addend) { return sum + addend; }

template <class T>
Expected gemm(const Case& c, const TensorType& type) {
  if (type.shape.elements() == 0) return Tensor::unset(type.dtype, type.shape);
  const double alpha = c.real_attr("alpha");
  const double beta = c.real_attr("beta");
  const ScalingAtAnyStage scaling(alpha);
  const Tensor zero = Tensor::zeros(type.dtype, {});
  const Values<T> a(c.input(0));
  const Values<T> addend(c.has_input(2) ? c.input(2) : zero, 2);
  const Strides a_strides = oriented(c, 0, a.strides());
  const Strides b_strides = oriented(c, 1, dense_strides(c.input(1).shape));
  const int64_t depth = oriented(c, 0, a.shape())[1];
  const bool is_plain = alpha == 1 && !c.has_input(2);

  // A kernel that scales last multiplies a sum that has overflowed by 0.
  const double alpha_first = alpha == 0 && is_float(type.dtype) ? 1 : alpha;
  Buffer<T> scaled_a(c.input(0).size());
  for (int64_t i = 0; i < scaled_a.size(); ++i) scaled_a[i] = scaled(a[i], alpha_first);
  Output<T> y(type);
  multiply(Matrix<T>{scaled_a.data(), type.shape[0], depth, a_strides[0], a_strides[1]},
           InputMatrix{c.input(1), 0, depth, type.shape[1], b_strides[0], b_strides[1]},
           [&](int64_t row, int64_t column, const T& sum) {
             y.set(row * type.shape[1] + column,
                   is_plain ? sum
                            : finish(alpha == 0 ? scaled(sum, 0) : sum,
                                     scaled(addend[Index{row, column}], beta)));
           });
  return y.finish();
}

constexpr DTypeSet types = float_types | index_types;

const bool registered = register_operator({
    .name = "Gemm",
    .inputs = {{"a", types}, {"b", types}, {.name = "c", .dtypes = types, .optional = true}},
    .attributes = {real_attribute("alpha", 1), real_attribute("beta", 1),
                   integer_attribute("transA", 0), integer_attribute("transB", 0)},
    .draw = draw,
    .infer = infer,
    .domain =
        [](const Case& c, int) {
          return domain_of_products(c.input(0).dtype, oriented(c, 0, c.input(0).shape)[1]);
        },
    .reference =
        [](const Case& c, OutputTypes out) {
          return is_float(out[0].dtype) ? gemm<Real>(c, out[0]) : gemm<Whole>(c, out[0]);
        },
    .steps_per_output = [](const Case& c) { return oriented(c, 0, c.input(0).shape)[1]; },
});

}  // namespace
}  // namespace shapefuzz

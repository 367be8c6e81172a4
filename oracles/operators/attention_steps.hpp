// Provides the steps of attention, for ONNX's Attention and for the paged and variable-length
// forms. Scores and weights are [batch, query head, query, key].
#pragma once

#include "oracles/numbers/weighted_mean.hpp"
#include "oracles/operators/attention_cases.hpp"
#include "oracles/operators/matmul.hpp"
#include "oracles/operators/softmax.hpp"

namespace shapefuzz::attention {

// Returns strides that read a tensor of either rank by [batch, head, step, depth].
inline Strides strides_by_head(int rank, const Shape& shape) {
  if (rank == 4) return dense_strides(shape);
  const Strides strides = dense_strides({shape[0], shape[2], shape[1], shape[3]});
  return {strides[0], strides[2], strides[1], strides[3]};
}

// Multiplies each head of `a` by the head of `b` that it shares with others. As in ONNX's function,
// the heads that share one get an axis of their own, along which `b` is broadcast.
template <class T>
Values<T> matmul_by_head(const Sizes& n, Values<T>& a, Values<T>& b) {
  const Shape a_shape = a.shape();
  const Shape b_shape = b.shape();
  a.reshape(Shape{n.batch, n.heads, n.query_heads / n.heads} + a_shape.from(2));
  b.reshape(Shape{n.batch, n.heads, 1} + b_shape.from(2));
  Values<T> product = matmul(a, b);
  a.reshape(a_shape);
  b.reshape(b_shape);
  product.reshape(a_shape.with(3, b_shape[3]));
  return product;
}

// Returns `x`, or undecided if it is NaN or infinite. Kernels may skip masked keys, or blocks of
// them, and so may never meet such a number.
template <class T>
T if_finite(const T& x) {
  return undecided_if(!std::isfinite(x.value()), x);
}

// Returns scale * q k^T. As in ONNX's function, each operand is multiplied by the root of the
// scale.
template <class T>
Values<T> scaled_scores(const Case& c, const Sizes& n, const Values<T>& q, const Values<T>& k) {
  T scale = c.has_attr("scale") ? T(c.real_attr("scale")) : rsqrt(T(static_cast<double>(n.depth)));
  if (c.input(query).dtype == DType::f64) scale = computed_in_f32(scale);
  const ArithmeticScope scope(scaling_at_any_stage(arithmetic(), scale.value()));
  const T root = stored(sqrt(scale));

  const Shape q_shape = {n.batch, n.query_heads, n.queries, n.depth};
  const Strides q_strides = strides_by_head(q.rank(), q_shape);
  Values<T> left =
      compute(q_shape, [&](const Index& at) { return stored(q[offset_of(at, q_strides)] * root); });
  Values<T> right = compute({n.batch, n.heads, n.depth, n.all_keys()}, [&](Index at) {
    std::swap(at[2], at[3]);
    return stored(k[at] * root);
  });
  Values<T> scores = matmul_by_head(n, left, right);
  for (T& score : scores.numbers()) score = if_finite(after_several_steps(stored(score)));
  return scores;
}

// Replaces each score with softcap * tanh(score / softcap). A softcap of 0 turns this off.
template <class T>
void apply_softcap(const Case& c, Values<T>& scores) {
  if (c.real_attr("softcap") == 0) return;
  const T limit = stored(T(c.real_attr("softcap")));
  for (T& score : scores.numbers()) score = stored(stored(tanh(stored(score / limit))) * limit);
}

// For each row of weights, how far from 1 they may add up, if that is needed to bound the outputs.
using Drifts = Buffer<std::optional<double>>;

// Turns the scores into weights.
template <class T>
Drifts apply_softmax(const Sizes& n, Values<T>& scores) {
  const auto is_masked = [](const T& score) {
    return score.value() == -INFINITY && !score.is_undecided();
  };
  Drifts drifts;
  for (int64_t first = 0; first < scores.size(); first += n.all_keys()) {
    const std::span<T> row = scores.numbers().subspan(first, n.all_keys());
    const Buffer<T> weights =
        std::ranges::all_of(row, is_masked) ? Buffer<T>(row.size()) : softmax<T>(row);
    drifts.push_back(drift_of_weights(weights, row));
    std::ranges::copy(weights, row.begin());
  }
  return drifts;
}

// Returns weights * v, as [batch, query head, query, value depth].
template <class T>
Values<T> weigh_values(const Sizes& n, Values<T>& weights, const Drifts& drifts,
                       const Values<T>& given) {
  // A kernel may sum first and divide by the sum of the exponentials last, so larger values may
  // overflow.
  const double largest = arithmetic().largest / static_cast<double>(n.all_keys());
  Values<T> v = elementwise(
      [&](const T& x) { return undecided_if(!(std::fabs(x.value()) < largest), x); }, given);
  Values<T> y = matmul_by_head(n, weights, v);
  for (T& output : y.numbers()) output = after_several_steps(stored(output));

  for (int64_t row = 0; row < std::ssize(drifts); ++row) {
    if (!drifts[row]) continue;
    const std::span<const T> row_weights =
        weights.numbers().subspan(row * n.all_keys(), n.all_keys());
    const int64_t head = row / n.queries / (n.query_heads / n.heads);
    const T* column = v.numbers().data() + head * n.all_keys() * n.value_depth;
    for (T& output : y.numbers().subspan(row * n.value_depth, n.value_depth))
      output = between_values(output, row_weights, *drifts[row], column++, n.value_depth);
  }
  return y;
}

}  // namespace shapefuzz::attention

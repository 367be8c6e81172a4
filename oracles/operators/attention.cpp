// ONNX Attention: y = softmax(softcap(scale * q k^T) + bias) v, for each head of each batch.
//
// The bias is the mask, and -inf where `is_causal` hides a key. Several query heads may share a
// head of keys and values, and earlier keys and values may come from a cache. As in ONNX's errata,
// the softcap comes before the mask, and a row whose keys are all masked gives zeros.

#include "oracles/numbers/weighted_mean.hpp"
#include "oracles/operators/attention_cases.hpp"
#include "oracles/operators/matmul.hpp"
#include "oracles/operators/softmax.hpp"

namespace shapefuzz::attention {
namespace {

// Returns strides that read a tensor of either rank by [batch, head, step, depth].
Strides strides_by_head(int rank, const Shape& shape) {
  if (rank == 4) return dense_strides(shape);
  const Strides strides = dense_strides({shape[0], shape[2], shape[1], shape[3]});
  return {strides[0], strides[2], strides[1], strides[3]};
}

// Returns the function that gives each element of the cache, followed by the new keys or values.
template <class T>
auto concatenated(const Values<T>& past, int64_t cached, const Values<T>& fresh, const Shape& all) {
  const Strides strides = strides_by_head(fresh.rank(), all.with(2, all[2] - cached));
  return [&past, &fresh, cached, strides](const Index& at) {
    return at[2] < cached ? past[at] : fresh[offset_of(at, strides) - cached * strides[2]];
  };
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

template <class T>
void apply_mask(const Case& c, const Sizes& n, const Values<T>& given, Values<T>& scores) {
  const bool is_boolean = c.has_input(mask) && c.input(mask).dtype == DType::boolean;
  const bool is_additive = c.has_input(mask) && !is_boolean;
  const bool is_causal = c.attr("is_causal") != 0;
  T* score = scores.numbers().data();
  for_each_index(scores.shape(), [&](const Index& at) {
    if (is_additive) {
      const T bias = given[at];
      *score = stored(*score + stored(bias.value() == -INFINITY ? bias : if_finite(bias)));
    }
    if (is_boolean && given[at].value() == 0) *score += -INFINITY;
    if (is_causal && at[3] > at[2] + n.past) *score += -INFINITY;
    ++score;
  });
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

// Returns y, given all the keys and values. Calls `show(scores)` at the stage that the case asks
// for.
template <class T, class Show>
Values<T> attend(const Case& c, const Inputs<T>& in, const Values<T>& keys, const Values<T>& values,
                 const Show& show) {
  const Sizes n = sizes_of(c);
  const int64_t shown = c.attr("qk_matmul_output_mode");
  Values<T> scores = scaled_scores(c, n, in[query], keys);
  if (shown == scaled) show(scores);
  apply_softcap(c, scores);
  if (shown == capped) show(scores);
  apply_mask(c, n, in[mask], scores);
  if (shown == masked) show(scores);
  const Drifts drifts = apply_softmax(n, scores);
  if (shown == weighted) show(scores);
  Values<T> y = weigh_values(n, scores, drifts, values);
  if (in[query].rank() == 4) return y;

  Values<T> by_step = compute({n.batch, n.queries, n.query_heads, n.value_depth}, [&](Index at) {
    std::swap(at[1], at[2]);
    return y[at];
  });
  by_step.reshape({n.batch, n.queries, n.query_heads * n.value_depth});
  return by_step;
}

const auto formula = on_floats([]<class T>(const Case& c, const Inputs<T>& in, OutputTypes out) {
  const int64_t cached = sizes_of(c).past;
  Values<T> keys = compute(out[1].shape, concatenated(in[past_key], cached, in[key], out[1].shape));
  Values<T> values =
      compute(out[2].shape, concatenated(in[past_value], cached, in[value], out[2].shape));
  Values<T> shown{Shape()};
  Values<T> y = attend(c, in, keys, values, [&](const Values<T>& scores) { shown = scores; });
  return outputs_of(std::move(y), std::move(keys), std::move(values), std::move(shown));
});

// Computes what the formula does, except that the new cache is a copy, which must come back bit for
// bit.
Expected reference(const Case& c, OutputTypes out) {
  const auto present = [&](Input past, Input fresh, const TensorType& type) {
    const Values<Element> added(c.input(fresh));
    const Values<Element> cache = c.has_input(past) ? Values<Element>(c.input(past)) : added;
    return tabulate(type, concatenated(cache, sizes_of(c).past, added, type.shape));
  };
  Expected keys = present(past_key, key, out[1]);
  Expected values = present(past_value, value, out[2]);
  Expected shown;
  const Values<Real> y =
      attend(c, Inputs<Real>(c), Values<Real>(keys.outputs[0].exact),
             Values<Real>(values.outputs[0].exact),
             [&](const Values<Real>& scores) { shown = tabulate(out[3], scores); });
  return tabulate(out[0], y) + std::move(keys) + std::move(values) + std::move(shown);
}

// The values may have a type of their own, and the softmax may be taken in yet another.
Arithmetic arithmetic_of(const Case& c, Arithmetic usual) {
  const Arithmetic allowed = also_rounding_to(usual, c.input(value).dtype);
  if (!c.has_attr("softmax_precision")) return allowed;
  return also_rounding_to(allowed, *dtype_of_onnx_number(c.attr("softmax_precision")));
}

const bool registered = register_operator({
    .name = "Attention",
    .inputs = {{"q", float_types},
               {"k", float_types},
               {"v", float_types, TypeGroup::second},
               {"attn_mask", float_types | DTypeSet{DType::boolean}, TypeGroup::own, true},
               {"past_key", float_types, TypeGroup::first, true},
               {"past_value", float_types, TypeGroup::second, true}},
    .attributes = {integer_attribute("is_causal", 0),
                   {"q_num_heads"},
                   {"kv_num_heads"},
                   {"scale", AttributeType::real},
                   real_attribute("softcap", 0),
                   dtype_attribute("softmax_precision"),
                   integer_attribute("qk_matmul_output_mode", scaled)},
    .outputs = {"y", "present_key", "present_value", "qk_matmul_output"},
    .draw = draw,
    .infer = infer,
    .domain = domain,
    .arithmetic = arithmetic_of,
    .formula = formula,
    .reference = reference,
    .steps_per_output =
        [](const Case& c) {
          const Sizes n = sizes_of(c);
          return n.all_keys() * (1 + n.depth / std::max<int64_t>(n.value_depth, 1));
        },
});

}  // namespace
}  // namespace shapefuzz::attention

// ONNX Attention: y = softmax(softcap(scale * q k^T) + bias) v, for each head of each batch.
//
// The bias is the mask, and -inf where `is_causal`, a window or a length hides a key. Several query
// heads may share a head of keys and values, and earlier keys and values may come from a cache. As
// in ONNX's errata, the softcap comes before the mask, and a row whose keys are all masked gives
// zeros.

#include "oracles/operators/attention_steps.hpp"

namespace shapefuzz::attention {
namespace {

// Returns the function that gives each element of the cache, followed by the new keys or values.
template <class T>
auto concatenated(const Values<T>& past, int64_t cached, const Values<T>& fresh, const Shape& all) {
  const Strides strides = strides_by_head(fresh.rank(), all.with(2, all[2] - cached));
  return [&past, &fresh, cached, strides](const Index& at) {
    return at[2] < cached ? past[at] : fresh[offset_of(at, strides) - cached * strides[2]];
  };
}

template <class T>
void apply_mask(const Case& c, const Sizes& n, const Values<T>& given, Values<T>& scores) {
  const bool is_boolean = c.has_input(mask) && c.input(mask).dtype == DType::boolean;
  const bool is_additive = c.has_input(mask) && !is_boolean;
  const Window window = window_of(c);
  const Buffer<int64_t> lengths = c.integers(nonpad_lengths);
  T* score = scores.numbers().data();
  for_each_index(scores.shape(), [&](const Index& at) {
    if (is_additive) {
      const T bias = given[at];
      *score = stored(*score + stored(bias.value() == -INFINITY ? bias : if_finite(bias)));
    }
    if (is_boolean && given[at].value() == 0) *score += -INFINITY;
    const int64_t keys = lengths.empty() ? n.all_keys() : lengths[at[0]];
    const int64_t earlier = lengths.empty() ? n.past : keys - n.queries;
    if (at[3] >= keys || !window.shows(earlier + at[2], at[3])) *score += -INFINITY;
    ++score;
  });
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
  if (c.has_input(nonpad_lengths) && !all_within(c.input(nonpad_lengths), {0, sizes_of(c).keys}))
    return out_of_contract("a length is out of range");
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
               {"past_value", float_types, TypeGroup::second, true},
               {"nonpad_kv_seqlen", {DType::i64}, TypeGroup::own, true}},
    .attributes = {integer_attribute("is_causal", 0),
                   {"q_num_heads"},
                   {"kv_num_heads"},
                   {"scale", AttributeType::real},
                   real_attribute("softcap", 0),
                   dtype_attribute("softmax_precision"),
                   integer_attribute("qk_matmul_output_mode", scaled),
                   {"left_window_size"},
                   {"right_window_size"}},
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

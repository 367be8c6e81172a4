// ONNX Attention: y = softmax(softcap(scale * q k^T) + bias) v, for each head of each batch.
//
// The bias is the mask, and -inf where `is_causal` hides a key. Several query heads may share a
// head of keys and values, and earlier keys and values may come from a cache. As in ONNX's errata,
// the softcap comes before the mask, and a row whose keys are all masked gives zeros.

#include "oracles/fast/matrix_product.hpp"
#include "oracles/numbers/exponentials.hpp"
#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

enum Input : std::uint8_t { query, key, value, mask, past_key, past_value };
// Of qk_matmul_output_mode.
enum Stage : std::uint8_t { scaled, capped, masked, weighted };

struct Sizes {
  int64_t batch, query_heads, heads, queries, past, keys, depth, value_depth;

  int64_t all_keys() const { return past + keys; }
  Shape scores() const { return {batch, query_heads, queries, all_keys()}; }
};

// [batch, heads, steps, depth], or with rank 3, [batch, steps, heads * depth].
Shape laid_out(int rank, const Shape& shape) {
  return rank == 4 ? shape : Shape{shape[0], shape[2], shape[1] * shape[3]};
}

// To read a tensor of either rank by [batch, head, step, depth].
Strides strides_by_head(int rank, const Shape& shape) {
  if (rank == 4) return dense_strides(shape);
  const Strides strides = dense_strides({shape[0], shape[2], shape[1], shape[3]});
  return {strides[0], strides[2], strides[1], strides[3]};
}

void draw(Choices& choose, Draft& draft) {
  const int rank = choose.chance(30) ? 3 : 4;
  const bool has_past = choose.chance(25);
  choose.plan_dims(5);
  Sizes n{};
  n.keys = choose.dim();
  n.queries = choose.chance(30) ? std::min<int64_t>(n.keys, 130) : choose.dim();
  n.depth = choose.dim({.min = 1});
  n.value_depth = choose.chance(30) ? choose.integer(0, 2 * n.depth) : n.depth;
  n.heads = choose.dim({.min = 1, .max = 8});
  n.query_heads = n.heads * (1 + choose.weighted({6, 2, 1, 1}));
  n.batch = choose.dim({.max = 4});
  n.past = has_past ? choose.integer(0, n.keys + 2) : 0;

  if (rank == 3) {
    draft.attr("q_num_heads", n.query_heads);
    draft.attr("kv_num_heads", n.heads);
  }
  draft.attr("is_causal", int64_t{choose.chance(40)});
  draft.attr("qk_matmul_output_mode", choose.integer(scaled, weighted));
  if (choose.chance(30)) draft.attr("scale", double{choose.one_of({1.0F, 0.125F, 0.01F, 3.0F})});
  if (choose.chance(20)) draft.attr("softcap", choose.one_of({2.0, 0.5, 50.0}));
  if (choose.chance(5))
    draft.attr("softmax_precision", onnx_number_of(choose.one_of({DType::f32, DType::f64})));

  const DType value_type = choose.chance(3) ? float_types[choose.integer(0, 3)] : draft.dtype;
  draft.input(laid_out(rank, {n.batch, n.query_heads, n.queries, n.depth}));
  draft.input(laid_out(rank, {n.batch, n.heads, n.keys, n.depth}));
  draft.input(laid_out(rank, {n.batch, n.heads, n.keys, n.value_depth}), value_type);
  if (choose.chance(50)) {
    const Shape rows = {n.queries, n.all_keys()};
    draft.input(choose.chance(10) ? choose.broadcast_from(n.scores())
                                  : choose.broadcast_from({n.batch, n.query_heads}) + rows,
                choose.chance(50) ? DType::boolean : draft.dtype);
  } else {
    draft.leave_out();
  }
  if (!has_past) return;
  draft.input({n.batch, n.heads, n.past, n.depth});
  if (!(draft.may_be_invalid && choose.chance(20)))
    draft.input({n.batch, n.heads, n.past, n.value_depth}, value_type);
}

// The ranks are valid, and with rank 3 the numbers of heads are positive.
Sizes sizes_of(const Case& c) {
  const Tensor& q = c.input(query);
  const Tensor& v = c.input(value);
  const int64_t past = c.has_input(past_key) ? c.input(past_key).dim(2) : 0;
  if (q.rank() == 4)
    return {q.dim(0), q.dim(1), v.dim(1), q.dim(2), past, v.dim(2), q.dim(3), v.dim(3)};
  const int64_t query_heads = c.attr("q_num_heads");
  const int64_t heads = c.attr("kv_num_heads");
  return {q.dim(0),        query_heads, heads, q.dim(1), past, v.dim(1), q.dim(2) / query_heads,
          v.dim(2) / heads};
}

int64_t attr_or(const Case& c, std::string_view name, int64_t otherwise) {
  return c.has_attr(name) ? c.attr(name) : otherwise;
}

Validity check_attributes(const Case& c, const Sizes& n) {
  if (n.heads == 0 || n.query_heads == 0) return out_of_contract("there are no heads");
  if (attr_or(c, "q_num_heads", n.query_heads) != n.query_heads ||
      attr_or(c, "kv_num_heads", n.heads) != n.heads)
    return out_of_contract("a number of heads is not that of the tensors");
  if (c.has_attr("scale") ? !(c.real_attr("scale") >= 0) : n.depth == 0)
    return out_of_contract("the scale has no square root");
  if (!(c.real_attr("softcap") >= 0)) return out_of_contract("the softcap is negative");
  if (!IntegerRange{scaled, weighted}.contains(c.attr("qk_matmul_output_mode")))
    return out_of_contract("qk_matmul_output_mode is not from 0 to 3");
  const std::optional<DType> precision = dtype_of_onnx_number(attr_or(c, "softmax_precision", 1));
  if (!precision || !is_float(*precision)) return invalid("softmax_precision is not a float type");
  return check_flags(c, {"is_causal"});
}

Inferred infer(const Case& c) {
  const Tensor& q = c.input(query);
  const int rank = q.rank();
  if ((rank != 3 && rank != 4) || c.input(key).rank() != rank || c.input(value).rank() != rank)
    return invalid("q, k and v are not all of rank 3 or all of rank 4");
  const IntegerRange head_counts = {1, max_elements};
  if (rank == 3 && !(head_counts.contains(attr_or(c, "q_num_heads", 0)) &&
                     head_counts.contains(attr_or(c, "kv_num_heads", 0))))
    return invalid("inputs of rank 3 need q_num_heads and kv_num_heads");
  if (c.has_input(past_key) != c.has_input(past_value))
    return invalid("only one of past_key and past_value is given");
  if (c.has_input(past_key) && c.input(past_key).rank() != 4)
    return invalid("past_key is not of rank 4");

  const Sizes n = sizes_of(c);
  if (q.shape != laid_out(rank, {n.batch, n.query_heads, n.queries, n.depth}) ||
      c.input(key).shape != laid_out(rank, {n.batch, n.heads, n.keys, n.depth}) ||
      c.input(value).shape != laid_out(rank, {n.batch, n.heads, n.keys, n.value_depth}))
    return invalid("the shapes of q, k and v do not agree");
  if (n.heads > 0 && n.query_heads % n.heads != 0)
    return invalid("the heads of k do not divide those of q");
  if (c.has_input(past_key) &&
      (c.input(past_key).shape != Shape{n.batch, n.heads, n.past, n.depth} ||
       c.input(past_value).shape != Shape{n.batch, n.heads, n.past, n.value_depth}))
    return invalid("the cache does not agree with k and v");
  Validity validity = check_attributes(c, n);
  if (c.has_input(mask) && !broadcasts_to(c.input(mask).shape, n.scores())) {
    // Opset 24 pads a mask that has too few keys.
    const Shape& shape = c.input(mask).shape;
    if (shape.back() >= n.all_keys()) return invalid("the mask does not broadcast to the scores");
    validity = validity & out_of_contract("the mask has fewer keys than k");
  }
  return {{{q.dtype, laid_out(rank, {n.batch, n.query_heads, n.queries, n.value_depth})},
           {q.dtype, {n.batch, n.heads, n.all_keys(), n.depth}},
           {c.input(value).dtype, {n.batch, n.heads, n.all_keys(), n.value_depth}},
           {q.dtype, n.scores()}},
          validity};
}

// Queries and keys within this give scores whose weights have narrow bounds.
constexpr double largest_usual = 16;

// Larger queries leave the weights uncertain whatever the keys are. Their keys are drawn to put a
// whole row's scores as far below zero as can be judged, where a running maximum that starts at a
// finite number goes wrong.
std::optional<RealRange> keys_for_lowest_scores(const Case& c) {
  const Tensor& q = c.input(query);
  const int64_t depth = sizes_of(c).depth;
  double largest = 0;
  // Of the row whose elements are largest.
  double size = 0;
  double sum = 0;
  for (int64_t first = 0; depth > 0 && first < q.size(); first += depth) {
    double row_size = 0;
    double row_sum = 0;
    for (int64_t position = first; position < first + depth; ++position) {
      const double element = q.real(position);
      largest = std::max(largest, std::fabs(element));
      row_size += std::fabs(element);
      row_sum += element;
    }
    if (row_size > size) std::tie(size, sum) = std::pair(row_size, row_sum);
  }
  // The parity leaves half of these cases to keys that are drawn as usual.
  if (largest <= largest_usual || !std::isfinite(size) || std::ilogb(size) % 2 != 0)
    return std::nullopt;
  // Past this, the rounding of an f32 score moves its exponential by more than an eighth.
  constexpr double largest_exponent = 0x1p19;
  const double farthest = std::min(format_of(q.dtype).largest, largest_exponent) / size;
  // The upper end leaves room for the roundings on the way to a score.
  const RealRange sizes = {0.8 * farthest, 0.98 * farthest};
  return sum < 0 ? sizes : RealRange{-sizes.high, -sizes.low};
}

Domain domain(const Case& c, int input) {
  if (input == value || input == past_value) return {.decidable = RealRange{-1e4, 1e4}};
  const RealRange usual = {-largest_usual, largest_usual};
  if ((input == key || input == past_key) && c.input(query).has_values())
    return {.decidable = keys_for_lowest_scores(c).value_or(usual)};
  return {.decidable = usual, .is_additive_mask = input == mask};
}

// The cache, followed by the new keys or values.
Tensor present(const Case& c, Input fresh, Input past, const TensorType& type) {
  const int64_t cached = c.has_input(past) ? c.input(past).dim(2) : 0;
  const Strides past_strides = dense_strides(type.shape.with(2, cached));
  const Strides strides =
      strides_by_head(c.input(fresh).rank(), type.shape.with(2, type.shape[2] - cached));
  Tensor all = Tensor::unset(type.dtype, type.shape);
  int64_t position = 0;
  for_each_index(type.shape, [&](const Index& at) {
    at[2] < cached ? all.copy_element(position++, c.input(past), offset_of(at, past_strides))
                   : all.copy_element(position++, c.input(fresh),
                                      offset_of(at, strides) - cached * strides[2]);
  });
  return all;
}

// Kernels skip masked keys, or blocks of them, so a NaN or infinity may or may not be met.
Real if_finite(const Real& x) { return std::isfinite(x.value()) ? x : Real::undecided(); }

// Every score at one stage, as [batch, query head, query, key].
Buffer<Real> scaled_scores(const Case& c, const Sizes& n, const Tensor& keys) {
  Real scale = c.has_attr("scale") ? c.real_attr("scale") : rsqrt(static_cast<double>(n.depth));
  // The scale is an f32 whatever the tensors are, and ONNX's function takes its roots in f32.
  if (c.input(0).dtype == DType::f64)
    scale = Real::within(scale.value(), 8 * format_of(DType::f32).unit_roundoff * scale.value());
  const ScalingAtAnyStage scaling(scale.value());
  const Real root = stored(sqrt(scale));
  const auto times_root = [&](const Tensor& tensor) {
    const Values<Real> values(tensor);
    Buffer<Real> products(tensor.size());
    for (int64_t i = 0; i < tensor.size(); ++i) products[i] = stored(values[i] * root);
    return products;
  };
  const Buffer<Real> q = times_root(c.input(query));
  const Buffer<Real> k = times_root(keys);
  const Strides q_strides =
      strides_by_head(c.input(query).rank(), {n.batch, n.query_heads, n.queries, n.depth});

  Buffer<Real> scores;
  scores.reserve(n.scores().elements());
  for_each_index({n.batch, n.query_heads}, [&](const Index& at) {
    const int64_t head = at[0] * n.heads + at[1] / (n.query_heads / n.heads);
    multiply(
        Matrix<Real>{q.data() + offset_of(at, q_strides.slice(0, 2)), n.queries, n.depth,
                     q_strides[2]},
        Matrix<Real>{k.data() + head * n.all_keys() * n.depth, n.depth, n.all_keys(), 1, n.depth},
        [&](int64_t, int64_t, const Real& sum) {
          scores.push_back(if_finite(after_several_steps(stored(sum))));
        });
  });
  return scores;
}

void cap(const Case& c, Buffer<Real>& scores) {
  if (c.real_attr("softcap") == 0) return;
  const Real limit = stored(c.real_attr("softcap"));
  for (Real& score : scores) score = stored(stored(tanh(stored(score / limit))) * limit);
}

void add_bias(const Case& c, const Sizes& n, Buffer<Real>& scores) {
  const Tensor no_mask = Tensor::scalar(1, DType::boolean);
  const Tensor& given = c.has_input(mask) ? c.input(mask) : no_mask;
  const Values<Real> bias(given, 4);
  const bool is_causal = c.attr("is_causal") != 0;
  Real* score = scores.data();
  for_each_index(n.scores(), [&](const Index& at) {
    if (given.dtype != DType::boolean) {
      const Real added = bias[at].value() == -INFINITY ? bias[at] : if_finite(bias[at]);
      *score = stored(*score + stored(added));
    } else if (bias[at].value() == 0) {
      *score += -INFINITY;
    }
    if (is_causal && at[3] > at[2] + n.past) *score += -INFINITY;
    ++score;
  });
}

// How far from 1 a kernel's weights may add up, however far off each one is.
double drift_of_weights(std::span<const Real> scores) {
  double highest = -INFINITY;
  for (const Real& score : scores) highest = std::max(highest, score.value() + score.bound());
  // A kernel may subtract the logarithm of the whole sum, which is as large as the highest score.
  const double by_logarithm = std::expm1(4 * arithmetic.roundoff * std::fabs(highest));
  // An exponential, its sum, the quotient and the output may each be rounded or approximated, in
  // each part of a split row and again where the parts are joined.
  constexpr double coarse_steps = 8;
  const double coarsest =
      std::max({arithmetic.roundoff, arithmetic.storage_roundoff, arithmetic.approximation});
  // An online algorithm rescales its sum and its output, and adds to both, for each key.
  const double for_each_key =
      4 * (arithmetic.roundoff + arithmetic.underflow + arithmetic.storage_underflow);
  return by_logarithm + coarse_steps * coarsest + static_cast<double>(scores.size()) * for_each_key;
}

// Returns the drift of each row whose weights are too uncertain to bound an output one by one, and
// nothing for the others.
std::vector<std::optional<double>> take_softmax(int64_t row_length, Buffer<Real>& scores) {
  // Below this, the bounds of a row's weights together still show an error of a quarter.
  constexpr double max_uncertainty = 0.125;
  std::vector<std::optional<double>> drifts;
  Exponentials exponentials;
  Buffer<Real> row;
  for (Real* first = scores.data(); first != scores.data() + scores.size(); first += row_length) {
    row.assign(first, first + row_length);
    const bool is_all_masked = std::ranges::all_of(row, [](const Real& score) {
      return score.value() == -INFINITY && std::isfinite(score.bound());
    });
    exponentials.take(row);
    double uncertainty = 0;
    for (int64_t i = 0; i < row_length; ++i) {
      first[i] = is_all_masked ? 0 : exponentials.softmax(i);
      uncertainty += first[i].bound();
    }
    drifts.push_back(uncertainty > max_uncertainty ? std::optional(drift_of_weights(row))
                                                   : std::nullopt);
  }
  return drifts;
}

// Weights are not negative and add up to 1, so an output lies between the least and the greatest of
// the values that have any weight. `column` has one value for each weight, `step` apart.
Real between_values(const Real& output, std::span<const Real> weights, double drift,
                    const Real* column, int64_t step) {
  if (output.is_undecided() || !std::isfinite(output.value()) || !(drift < 1)) return output;
  const auto keys = static_cast<double>(weights.size());
  double low = INFINITY;
  double high = -INFINITY;
  double slack = 4 * keys * (arithmetic.underflow + arithmetic.storage_underflow);
  double left_out = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const Real& v = column[i * step];
    const double at_most = weights[i].value() + weights[i].bound();
    if (at_most < drift / keys) {
      left_out += at_most;
      slack += at_most * std::fabs(v.value());
    } else {
      low = std::min(low, v.value() - v.bound());
      high = std::max(high, v.value() + v.bound());
    }
  }
  slack += (drift + left_out) * std::max(std::fabs(low), std::fabs(high));
  low = std::max(low - slack, output.value() - output.bound());
  high = std::min(high + slack, output.value() + output.bound());
  return Real::within(low / 2 + high / 2, high / 2 - low / 2);
}

Expected weigh_values(const Sizes& n, const Buffer<Real>& weights,
                      const std::vector<std::optional<double>>& drifts, const Tensor& values,
                      const TensorType& type) {
  // A kernel may sum first and divide by the sum of the exponentials last.
  const double largest = arithmetic.largest / static_cast<double>(n.all_keys());
  const Values<Real> given(values);
  Buffer<Real> v(values.size());
  for (int64_t i = 0; i < values.size(); ++i)
    v[i] = std::fabs(given[i].value()) < largest ? given[i] : Real::undecided();

  const Shape by_head = {n.batch, n.query_heads, n.queries, n.value_depth};
  const Strides y_strides = strides_by_head(type.shape.rank(), by_head);
  Output<Real> y(type);
  for_each_index({n.batch, n.query_heads}, [&](const Index& at) {
    const int64_t first_row = (at[0] * n.query_heads + at[1]) * n.queries;
    const Real* head_weights = weights.data() + first_row * n.all_keys();
    const int64_t head = at[0] * n.heads + at[1] / (n.query_heads / n.heads);
    const Real* head_values = v.data() + head * n.all_keys() * n.value_depth;
    multiply(Matrix<Real>{head_weights, n.queries, n.all_keys()},
             Matrix<Real>{head_values, n.all_keys(), n.value_depth},
             [&](int64_t row, int64_t column, const Real& sum) {
               Real output = after_several_steps(stored(sum));
               if (n.all_keys() > 0 && drifts[first_row + row]) {
                 output = between_values(
                     output, std::span(head_weights + row * n.all_keys(), n.all_keys()),
                     *drifts[first_row + row], head_values + column, n.value_depth);
               }
               y.set(offset_of({at[0], at[1], row, column}, y_strides), output);
             });
  });
  return y.finish();
}

Expected reference(const Case& c, OutputTypes out) {
  allow_rounding_to(c.input(value).dtype);
  if (c.has_attr("softmax_precision"))
    allow_rounding_to(*dtype_of_onnx_number(c.attr("softmax_precision")));
  const Sizes n = sizes_of(c);
  Tensor keys = present(c, key, past_key, out[1]);
  Tensor values = present(c, value, past_value, out[2]);

  Buffer<Real> scores = scaled_scores(c, n, keys);
  Expected shown;
  const auto reached = [&](Stage stage) {
    if (c.attr("qk_matmul_output_mode") == stage)
      shown = tabulate_flat(out[3], [&](int64_t position) { return scores[position]; });
  };
  reached(scaled);
  cap(c, scores);
  reached(capped);
  add_bias(c, n, scores);
  reached(masked);
  const std::vector<std::optional<double>> drifts = take_softmax(n.all_keys(), scores);
  reached(weighted);
  Expected y = weigh_values(n, scores, drifts, values, out[0]);
  return std::move(y) + std::move(keys) + std::move(values) + std::move(shown);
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
    .reference = reference,
    .steps_per_output =
        [](const Case& c) {
          const Sizes n = sizes_of(c);
          return n.all_keys() * (1 + n.depth / std::max<int64_t>(n.value_depth, 1));
        },
});

}  // namespace
}  // namespace shapefuzz

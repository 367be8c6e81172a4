// Draws and checks the shapes and attributes of Attention's cases, and picks ranges for their
// values.

#include "oracles/operators/attention_cases.hpp"

namespace shapefuzz::attention {
namespace {

// Takes [batch, heads, steps, depth], and for rank 3 makes it [batch, steps, heads * depth].
Shape laid_out(int rank, const Shape& shape) {
  return rank == 4 ? shape : Shape{shape[0], shape[2], shape[1] * shape[3]};
}

int64_t attr_or(const Case& c, std::string_view name, int64_t otherwise) {
  return c.has_attr(name) ? c.attr(name) : otherwise;
}

Validity check_attributes(const Case& c, const Sizes& n) {
  if (n.heads == 0 || n.query_heads == 0) return out_of_contract("there are no heads");
  if (attr_or(c, "q_num_heads", n.query_heads) != n.query_heads ||
      attr_or(c, "kv_num_heads", n.heads) != n.heads)
    return out_of_contract("a number of heads is not that of the tensors");
  if (const Validity scoring = check_scoring(c, n.depth); !scoring.is_defined()) return scoring;
  if (!IntegerRange{scaled, weighted}.contains(c.attr("qk_matmul_output_mode")))
    return out_of_contract("qk_matmul_output_mode is not from 0 to 3");
  const std::optional<DType> precision = dtype_of_onnx_number(attr_or(c, "softmax_precision", 1));
  if (!precision || !is_float(*precision)) return invalid("softmax_precision is not a float type");
  return check_flags(c, {"is_causal"});
}

// Returns a range of keys that puts a whole row's scores as far below zero as can be judged. A
// kernel whose running maximum starts at a finite number goes wrong there. Only cases with large
// queries are used for this, since their weights are uncertain whatever the keys are.
std::optional<RealRange> keys_for_lowest_scores(const Case& c) {
  const Tensor& q = c.input(query);
  const int64_t depth = sizes_of(c).depth;
  double largest = 0;
  // These two describe the row whose elements are largest.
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

}  // namespace

Window window_of(const Case& c) {
  return {attr_or(c, "left_window_size", -1),
          attr_or(c, "is_causal", 0) != 0 ? 0 : attr_or(c, "right_window_size", -1)};
}

void draw_window_size(Choices& choose, Draft& draft, Name name) {
  draft.attr(name, choose.chance(40) ? choose.one_of<int64_t>({0, 1, 2, 7, 16, 63, 128}) : -1);
}

void draw_scoring(Choices& choose, Draft& draft) {
  if (choose.chance(30)) draft.attr("scale", double{choose.one_of({1.0F, 0.125F, 0.01F, 3.0F})});
  if (choose.chance(20)) draft.attr("softcap", choose.one_of({2.0, 0.5, 50.0}));
}

Validity check_scoring(const Case& c, int64_t depth) {
  if (c.has_attr("scale") ? !(c.real_attr("scale") >= 0) : depth == 0)
    return out_of_contract("the scale has no square root");
  if (!(c.real_attr("softcap") >= 0)) return out_of_contract("the softcap is negative");
  if (attr_or(c, "left_window_size", -1) < -1 || attr_or(c, "right_window_size", -1) < -1)
    return invalid("the size of a window is below -1");
  return {};
}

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

void draw(Choices& choose, Draft& draft) {
  const int rank = choose.chance(30) ? 3 : 4;
  const bool has_lengths = draft.is_named("nonpad_kv_seqlen") && choose.chance(80);
  const bool has_past = !has_lengths && choose.chance(25);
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
  draw_scoring(choose, draft);
  for (const Name side : {Name("left_window_size"), Name("right_window_size")}) {
    if (draft.is_named(side)) draw_window_size(choose, draft, side);
  }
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
  if (has_lengths) {
    draft.leave_out();
    draft.leave_out();
    draft.input({n.batch});
  }
  if (!has_past) return;
  draft.input({n.batch, n.heads, n.past, n.depth});
  if (!(draft.may_be_invalid && choose.chance(20)))
    draft.input({n.batch, n.heads, n.past, n.value_depth}, value_type);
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
  if (c.has_input(nonpad_lengths) &&
      (c.has_input(past_key) || c.input(nonpad_lengths).shape != Shape{n.batch}))
    return invalid("nonpad_kv_seqlen comes with a cache, or is not one length for each batch");
  Validity validity = check_attributes(c, n);
  if (c.has_input(mask) && !broadcasts_to(c.input(mask).shape, n.scores())) {
    // Opset 24 pads a mask that has too few keys.
    const Shape& shape = c.input(mask).shape;
    if (shape.back() >= n.all_keys() ||
        !broadcasts_to(shape.with(shape.rank() - 1, n.all_keys()), n.scores()))
      return invalid("the mask does not broadcast to the scores");
    validity = validity & out_of_contract("the mask has fewer keys than k");
  }
  return {{{q.dtype, laid_out(rank, {n.batch, n.query_heads, n.queries, n.value_depth})},
           {q.dtype, {n.batch, n.heads, n.all_keys(), n.depth}},
           {c.input(value).dtype, {n.batch, n.heads, n.all_keys(), n.value_depth}},
           {q.dtype, n.scores()}},
          validity};
}

Domain domain(const Case& c, int input) {
  if (input == nonpad_lengths) return {.structure = indices_in({0, sizes_of(c).keys})};
  if (input == value || input == past_value) return {.decidable = RealRange{-1e4, 1e4}};
  const RealRange usual = {-largest_usual, largest_usual};
  if ((input == key || input == past_key) && c.input(query).has_values())
    return {.decidable = keys_for_lowest_scores(c).value_or(usual)};
  return {.decidable = usual, .is_additive_mask = input == mask};
}

}  // namespace shapefuzz::attention

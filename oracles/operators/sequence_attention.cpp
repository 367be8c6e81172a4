// Runs attention on one sequence at a time.

#include "oracles/operators/sequence_attention.hpp"

#include "oracles/operators/attention_steps.hpp"

namespace shapefuzz::attention {
namespace {

int64_t heads_of(const Shape& shape) { return shape[shape.rank() - 2]; }

// Returns some rows of a tensor that is read as [row, head, depth], as [1, head, step, depth].
template <class T, class RowAt>
Values<T> by_head(const Values<T>& all, int64_t steps, const RowAt& row_at) {
  const int64_t heads = heads_of(all.shape());
  const int64_t depth = all.shape().back();
  return compute({1, heads, steps, depth}, [&](const Index& at) {
    return all[(row_at(at[2]) * heads + at[1]) * depth + at[3]];
  });
}

template <class T>
void attend(const Case& c, const Inputs<T>& in, const Sequence& sequence, Values<T>& y,
            Values<T>& lse) {
  const Sizes n = {.batch = 1,
                   .query_heads = y.dim(1),
                   .heads = heads_of(in[key].shape()),
                   .queries = sequence.queries,
                   .keys = std::ssize(sequence.key_rows),
                   .depth = in[query].dim(2),
                   .value_depth = y.dim(2)};
  const auto query_row = [&](int64_t step) { return sequence.first_query + step; };
  const auto key_row = [&](int64_t step) { return sequence.key_rows[step]; };
  Values<T> scores = scaled_scores(c, n, by_head(in[query], n.queries, query_row),
                                   by_head(in[key], n.keys, key_row));
  apply_softcap(c, scores);
  const Window window = window_of(c);
  T* score = scores.numbers().data();
  for_each_index(scores.shape(), [&](const Index& at) {
    if (!window.shows(n.keys - n.queries + at[2], at[3])) *score += -INFINITY;
    ++score;
  });
  for (int64_t row = 0; row < n.query_heads * n.queries; ++row) {
    const T total = log_sum_exp<T>(scores.numbers().subspan(row * n.keys, n.keys));
    lse.set(query_row(row % n.queries) * n.query_heads + row / n.queries, if_finite(total));
  }
  const Drifts drifts = apply_softmax(n, scores);
  const Values<T> means = weigh_values(n, scores, drifts, by_head(in[value], n.keys, key_row));
  for_each_index(means.shape(), [&](const Index& at) {
    y.set((query_row(at[2]) * n.query_heads + at[1]) * n.value_depth + at[3], means[at]);
  });
}

}  // namespace

Sizes draw_heads(Choices& choose, Draft& draft) {
  draw_scoring(choose, draft);
  draw_window_size(choose, draft, "left_window_size");
  Sizes n{};
  n.depth = choose.dim({.min = 1});
  n.value_depth = choose.chance(15) ? choose.integer(1, 2 * n.depth) : n.depth;
  n.heads = choose.dim({.min = 1, .max = 8});
  n.query_heads = n.heads * (1 + choose.weighted({6, 2, 1, 1}));
  return n;
}

Inferred infer_from_heads(const Case& c) {
  const Tensor& q = c.input(query);
  const Shape& k = c.input(key).shape;
  const Shape& v = c.input(value).shape;
  if (k.back() != q.dim(2) || v != k.with(k.rank() - 1, v.back()))
    return invalid("the shapes of q, k and v do not agree");
  if (heads_of(k) > 0 && q.dim(1) % heads_of(k) != 0)
    return invalid("the heads of k do not divide those of q");
  const bool has_heads = heads_of(k) > 0 && q.dim(1) > 0;
  return {{{q.dtype, q.shape.with(2, v.back())},
           {q.dtype == DType::f64 ? DType::f64 : DType::f32, q.shape.slice(0, 2)}},
          has_heads ? check_scoring(c, q.dim(2)) : out_of_contract("there are no heads")};
}

// One number that is too large leaves a whole sequence undecided, so few tensors get any.
Domain domain_of_floats(int input) {
  if (input == value) return {.defined = RealRange{-1e4, 1e4}};
  return {.defined = RealRange{-1e3, 1e3}, .decidable = RealRange{-largest_usual, largest_usual}};
}

int64_t work_of_pairs(const Case& c, int64_t pairs) {
  const Tensor& q = c.input(query);
  // A score costs about as much as 16 multiply-adds, which each cost a quarter of an element.
  const int64_t steps = q.dim(2) + c.input(value).shape.back() + 16;
  return c.input_elements() + q.size() + Shape{pairs, q.dim(1), steps}.elements() / 4;
}

template <class T>
Outputs<T> attend_to_sequences(const Case& c, const Inputs<T>& in, OutputTypes out,
                               const Buffer<Sequence>& sequences) {
  Values<T> y(out[0].shape);
  Values<T> lse = compute_flat(out[1].shape, [](int64_t) { return T::undecided(); });
  for (const Sequence& sequence : sequences) {
    if (sequence.queries > 0 && !sequence.key_rows.empty()) attend(c, in, sequence, y, lse);
  }
  return outputs_of(std::move(y), std::move(lse));
}

template Outputs<Real> attend_to_sequences(const Case&, const Inputs<Real>&, OutputTypes,
                                           const Buffer<Sequence>&);

}  // namespace shapefuzz::attention

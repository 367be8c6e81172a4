// ONNX RotaryEmbedding: turns pairs of each head's first `rotary_embedding_dim` elements by the
// angles whose cosines and sines the caches hold. A pair is two neighbours if `interleaved`, and
// otherwise one element from each half.

#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  choose.plan_dims(4);
  const int64_t depth = 2 * choose.dim();
  const int64_t steps = choose.dim();
  const int64_t heads = choose.dim({.min = 1});
  const int64_t batch = choose.dim();
  const int64_t turned = depth > 0 && choose.chance(35) ? 2 * choose.integer(1, depth / 2) : 0;
  draft.attr("interleaved", choose.integer(0, 1));
  draft.attr("rotary_embedding_dim",
             draft.may_be_invalid && choose.chance(20) ? depth + 2 : turned);
  const bool is_flat = choose.chance(40);
  if (is_flat) draft.attr("num_heads", heads);
  draft.input(is_flat ? Shape{batch, steps, heads * depth} : Shape{batch, heads, steps, depth});

  const int64_t pairs = (turned == 0 ? depth : turned) / 2;
  const bool has_ids = choose.chance(60);
  const Shape cache =
      has_ids ? Shape{choose.integer(1, 2 * steps + 2), pairs} : Shape{batch, steps, pairs};
  draft.input(cache);
  draft.input(cache);
  if (has_ids) draft.input({batch, steps});
}

// `depth` is the size of a head, and `turned` how much of it is rotated.
struct Sizes {
  int64_t batch, heads, steps, depth, turned;
};

Sizes sizes_of(const Case& c) {
  const Tensor& x = c.input(0);
  Sizes n = x.rank() == 4
                ? Sizes{x.dim(0), x.dim(1), x.dim(2), x.dim(3)}
                : Sizes{x.dim(0), c.attr("num_heads"), x.dim(1), x.dim(2) / c.attr("num_heads")};
  n.turned = c.attr("rotary_embedding_dim") == 0 ? n.depth : c.attr("rotary_embedding_dim");
  return n;
}

Inferred infer(const Case& c) {
  const Tensor& x = c.input(0);
  if (x.rank() != 3 && x.rank() != 4) return invalid("the rank is neither 3 nor 4");
  if (x.rank() == 3 &&
      (!c.has_attr("num_heads") || c.attr("num_heads") < 1 || x.dim(2) % c.attr("num_heads") != 0))
    return invalid("num_heads does not divide the last dim");
  const Sizes n = sizes_of(c);
  if (n.turned < 0 || n.turned > n.depth || n.turned % 2 != 0)
    return invalid("the rotated part is not an even part of a head");
  const Shape& cache = c.input(1).shape;
  if (c.input(2).shape != cache) return invalid("the caches differ in shape");
  if (cache.rank() != (c.has_input(3) ? 2 : 3) || cache.back() != n.turned / 2)
    return invalid("the caches do not have an angle for each pair");

  const Shape tokens = c.has_input(3) ? c.input(3).shape : cache.slice(0, 2);
  if (!broadcasts_to(tokens, {n.batch, n.steps}))
    return invalid("there is not a position for each step");
  if (tokens != Shape{n.batch, n.steps}) return {x, out_of_contract("the positions are broadcast")};
  if (n.depth % 2 != 0) return {x, out_of_contract("the size of a head is odd")};
  if (c.has_attr("num_heads") && c.attr("num_heads") != n.heads)
    return {x, out_of_contract("num_heads is not that of x")};
  return {x, check_flags(c, {"interleaved"})};
}

Domain domain(const Case& c, int input) {
  if (input == 3) return {.structure = indices_in({0, c.input(1).dim(0) - 1})};
  return input == 0 ? Domain() : Domain{.decidable = RealRange{-4, 4}};
}

const auto formula = on_floats([]<class T>(const Case& c, const Inputs<T>& in, OutputTypes out) {
  const Sizes n = sizes_of(c);
  const Values<T>& x = in[0];
  const Values<T>& cosines = in[1];
  const Values<T>& sines = in[2];
  const Buffer<int64_t> ids = c.integers(3);
  const bool is_interleaved = c.attr("interleaved") != 0;
  const int64_t pairs = n.turned / 2;
  const int64_t apart = is_interleaved ? 1 : pairs;

  return compute_flat(out[0].shape, [&](int64_t at) {
    const int64_t d = at % n.depth;
    if (d >= n.turned) return x[at];
    const int64_t row = at / n.depth;
    const int64_t token =
        x.rank() == 3 ? row / n.heads : row / (n.heads * n.steps) * n.steps + row % n.steps;
    const int64_t angle =
        (ids.empty() ? token : ids[token]) * pairs + (is_interleaved ? d / 2 : d % pairs);
    const bool is_first = is_interleaved ? d % 2 == 0 : d < pairs;
    const T partner = is_first ? -x[at + apart] : x[at - apart];
    return after_several_steps(stored(cosines[angle] * x[at]) + stored(sines[angle] * partner));
  });
});

Expected reference(const Case& c, OutputTypes out) {
  if (c.has_input(3) && !all_within(c.input(3), {0, c.input(1).dim(0) - 1})) {
    return all_within(c.input(3), index_range(c.input(1).dim(0)))
               ? out_of_contract("a position is negative")
               : stray_index(out[0]);
  }
  return evaluate(*formula, c, out);
}

constexpr DTypeSet types = {DType::f16, DType::bf16, DType::f32};

const bool registered = register_operator({
    .name = "RotaryEmbedding",
    .inputs = {{"x", types},
               {"cos_cache", types},
               {"sin_cache", types},
               {"position_ids", {DType::i64}, TypeGroup::own, true}},
    .attributes = {integer_attribute("interleaved", 0),
                   {"num_heads"},
                   integer_attribute("rotary_embedding_dim", 0)},
    .draw = draw,
    .infer = infer,
    .domain = domain,
    .formula = formula,
    .reference = reference,
});

}  // namespace
}  // namespace shapefuzz

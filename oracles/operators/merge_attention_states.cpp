// MergeAttentionStates: joins the results of attention over two sets of keys. Each result is an
// output [..., depth] with its log-sum-exp [...], and is weighted by the exponential of that. A
// log-sum-exp of -inf means that there were no keys. Libraries differ on two of those.

#include "oracles/operators/softmax.hpp"
#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

enum Input : std::uint8_t { a, a_lse, b, b_lse };

void draw(Choices& choose, Draft& draft) {
  const Shape shape = choose.dims(3);
  for (int side = 0; side < 2; ++side) {
    draft.input(shape);
    draft.input(shape.slice(0, 2), draft.dtype == DType::f64 ? DType::f64 : DType::f32);
  }
}

Inferred infer(const Case& c) {
  const Tensor& first = c.input(a);
  if (first.rank() == 0 || c.input(b).shape != first.shape)
    return invalid("a and b are scalars, or differ in shape");
  const Shape rows = first.shape.without(first.rank() - 1);
  if (c.input(a_lse).shape != rows || c.input(b_lse).shape != rows)
    return invalid("there is not one log-sum-exp for each row");
  return Buffer<TensorType>{first, c.input(a_lse)};
}

Domain domain(const Case& /*c*/, int input) {
  const double largest = input == a || input == b ? 1e4 : 200;
  return {.decidable = RealRange{-largest, largest}};
}

const auto formula = on_floats([]<class T>(const Case&, const Inputs<T>& in, OutputTypes out) {
  Values<T> y(out[0].shape);
  Values<T> lse(out[1].shape);
  const int64_t depth = out[0].shape.back();
  for (int64_t row = 0; row < lse.size(); ++row) {
    const std::array<T, 2> logarithms = {in[a_lse][row], in[b_lse][row]};
    const Buffer<T> weights = softmax<T>(logarithms);
    const T total = log_sum_exp<T>(logarithms);
    const bool is_open = !std::isfinite(total.value());
    lse.set(row, undecided_if(is_open, total));
    for (int64_t at = row * depth; at < (row + 1) * depth; ++at) {
      // A kernel may divide by the sum last, or skip a side that has no weight.
      const T sizes = abs(in[a][at]) + abs(in[b][at]);
      const T merged = stored(weights[0] * in[a][at]) + stored(weights[1] * in[b][at]);
      y.set(at, undecided_if(is_open || !is_surely_finite(sizes), after_several_steps(merged)));
    }
  }
  return outputs_of(std::move(y), std::move(lse));
});

const bool registered = register_operator({
    .name = "MergeAttentionStates",
    .inputs = {{"a", float_types},
               {"a_lse", float_types, TypeGroup::second},
               {"b", float_types},
               {"b_lse", float_types, TypeGroup::second}},
    .outputs = {"y", "lse"},
    .draw = draw,
    .infer = infer,
    .domain = domain,
    .arithmetic = [](const Case& c,
                     Arithmetic usual) { return also_rounding_to(usual, c.input(a_lse).dtype); },
    .formula = formula,
    .is_in_onnx = false,
});

}  // namespace
}  // namespace shapefuzz

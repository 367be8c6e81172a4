// ONNX ReduceLogSumExp: log(sum(exp(x))) along `axes`. Integers are computed as floats, and the
// result may be rounded either way.

#include "oracles/operators/reduction.hpp"
#include "oracles/operators/softmax.hpp"

namespace shapefuzz {
namespace {

Domain domain(const Case& c, int input) {
  Domain values = domain_of_sum(c, input);
  values.is_scores = is_float(c.input(0).dtype);
  (values.is_scores ? values.decidable : values.defined) = RealRange{-3e4, 3e4};
  return values;
}

const auto formula = on_floats(reducing([](auto group) { return log_sum_exp(group); }));

// Up to this, f32 still has a few bits for the fraction that decides which integers are right.
constexpr int64_t largest_integer = 1 << 20;

Expected reference(const Case& c, OutputTypes out) {
  if (is_float(out[0].dtype)) return evaluate(*formula, c, out);
  if (group_size(c) == 0 && out[0].shape.elements() > 0) return unspecified("no integer is -inf");
  if (!all_within(c.input(0), {-largest_integer, largest_integer}))
    return out_of_contract("an integer is too large for the floats that a kernel works in");
  const Outputs<Real> reals = formula->on_reals(c, Inputs<Real>(c), out);
  return tabulate_flat(out[0], [&](int64_t at) { return either_neighbour(reals[0][at]); });
}

Operator reduce_log_sum_exp() {
  Operator op = reduction_operator("ReduceLogSumExp");
  op.domain = domain;
  op.formula = formula;
  op.reference = reference;
  return op;
}

const bool registered = register_operator(reduce_log_sum_exp());

}  // namespace
}  // namespace shapefuzz

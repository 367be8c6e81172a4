// ONNX ReduceMean: the mean along `axes`. ONNX does not say which way a mean of integers is
// rounded, so either neighbouring integer is right.

#include "oracles/operators/reduction.hpp"

namespace shapefuzz {
namespace {

const auto formula =
    on_floats(reducing([](auto group) { return mean(sum_of(group), std::ssize(group)); }));

Expected reference(const Case& c, OutputTypes out) {
  const int64_t count = group_size(c);
  if (count == 0 && out[0].shape.elements() > 0) return unspecified("nothing has no mean");
  if (is_float(out[0].dtype)) return evaluate(*formula, c, out);
  return reduce_integers(c, out[0], sum_of, [&](int64_t sum) {
    const int64_t truncated = sum / count;
    return AnyOf{truncated,
                 {truncated - (sum % count < 0 ? 1 : 0), truncated + (sum % count > 0 ? 1 : 0)}};
  });
}

Operator reduce_mean() {
  Operator op = reduction_operator("ReduceMean");
  op.domain = domain_of_sum;
  op.formula = formula;
  op.reference = reference;
  return op;
}

const bool registered = register_operator(reduce_mean());

}  // namespace
}  // namespace shapefuzz

// ONNX ReduceL2: the square root of the sum of squares.

#include "oracles/operators/reduction.hpp"

namespace shapefuzz {
namespace {

const auto formula =
    on_floats(reducing([](auto group) { return sqrt(rescaled(sum_of_squares(group))); }));

Expected reference(const Case& c, OutputTypes out) {
  if (is_float(out[0].dtype)) return evaluate(*formula, c, out);
  return reduce_integers(c, out[0], sum_of_squares, [](int64_t squares) {
    return either_neighbour(sqrt(Real(static_cast<double>(squares))));
  });
}

Operator reduce_l2() {
  Operator op = reduction_operator("ReduceL2");
  op.domain = domain_of_squares;
  op.formula = formula;
  op.reference = reference;
  return op;
}

const bool registered = register_operator(reduce_l2());

}  // namespace
}  // namespace shapefuzz

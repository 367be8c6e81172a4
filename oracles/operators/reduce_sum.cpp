// ONNX ReduceSum: the sum along `axes`. The sum of nothing is 0.

#include "oracles/operators/reduction.hpp"

namespace shapefuzz {
namespace {

const auto formula = on_numbers(reducing([](auto group) { return sum_of(group); }));

Operator reduce_sum() {
  Operator op = reduction_operator("ReduceSum");
  op.domain = domain_of_sum;
  op.formula = formula;
  return op;
}

const bool registered = register_operator(reduce_sum());

}  // namespace
}  // namespace shapefuzz

// ONNX ReduceSum, ReduceL1 and ReduceSumSquare: the sum along `axes` of the elements, of their
// absolute values, or of their squares.

#include "oracles/operators/reduction.hpp"

namespace shapefuzz {
namespace {

template <class Function>
Operator summing(Name name, Function of_group, Domain (*domain)(const Case&, int)) {
  Operator op = reduction_operator(name);
  op.domain = domain;
  op.formula = on_numbers(reducing(of_group));
  return op;
}

template <class T>
T sum_of_sizes(std::span<const T> group) {
  T sum;
  for (const T& x : group) sum += abs(x);
  return sum;
}

const bool registered = register_operators({
    summing(
        "ReduceSum", [](auto group) { return sum_of(group); }, domain_of_sum),
    summing(
        "ReduceL1", [](auto group) { return sum_of_sizes(group); }, domain_of_sum),
    summing(
        "ReduceSumSquare", [](auto group) { return sum_of_squares(group); }, domain_of_squares),
});

}  // namespace
}  // namespace shapefuzz

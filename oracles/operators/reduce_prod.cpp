// ONNX ReduceProd: the product along `axes`. The product of nothing is 1.

#include "oracles/operators/reduction.hpp"

namespace shapefuzz {
namespace {

Domain domain(const Case& c, int /*input*/) { return {.factors = group_size(c)}; }

const auto formula = on_numbers(reducing([]<class T>(std::span<const T> group) {
  Product<T> product;
  for (const T& x : group) product *= x;
  return product.result();
}));

Operator reduce_prod() {
  Operator op = reduction_operator("ReduceProd");
  op.domain = domain;
  op.formula = formula;
  return op;
}

const bool registered = register_operator(reduce_prod());

}  // namespace
}  // namespace shapefuzz

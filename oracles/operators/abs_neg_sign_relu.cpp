// ONNX Abs, Neg, Sign and Relu: the functions that depend only on an element's sign and size, and
// so never round.

#include "oracles/operators/elementwise.hpp"

namespace shapefuzz {
namespace {

template <class Function>
bool define(Name name, DTypeSet dtypes, Function function) {
  Operator op = unary_operator(name, dtypes);
  op.formula = on_numbers([function]<class T>(const Case&, const Inputs<T>& in, OutputTypes) {
    return elementwise(function, in[0]);
  });
  op.fast_path = [function](const Case& c, OutputTypes out) {
    return fast_elementwise(out[0], function, c.input(0));
  };
  op.computes_values = false;
  return register_operator(std::move(op));
}

const bool registered =
    define("Abs", number_types, [](const auto& x) { return abs(x); }) &&
    define("Neg", float_types | signed_types, [](const auto& x) { return -x; }) &&
    define("Sign", number_types, [](const auto& x) { return sign(x); }) &&
    define("Relu", float_types | signed_types, [](const auto& x) { return max(x, 0); });

}  // namespace
}  // namespace shapefuzz

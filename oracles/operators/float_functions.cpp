// ONNX's functions of one float, from Floor to Softplus: each applies one function of Real to every
// element. numbers/budgets.hpp says how much error each may make.

#include "oracles/operators/elementwise.hpp"

namespace shapefuzz {
namespace {

// Makes the fast path for a function. It takes a pointer so that one loop serves them all: they are
// not inlined, so a template would gain nothing.
auto fast_path_of(Real (*function)(const Real&)) {
  return [function](const Case& c, OutputTypes out) {
    return fast_elementwise(out[0], function, c.input(0));
  };
}

template <class Function>
bool define(Name name, Function function, const Domain& domain = {}) {
  Operator op = unary_operator(name, float_types);
  op.domain = [domain](const Case&, int) { return domain; };
  op.formula = on_floats([function]<class T>(const Case&, const Inputs<T>& in, OutputTypes) {
    return elementwise<T (*)(const T&)>(function, in[0]);
  });
  op.fast_path = fast_path_of(function);
  return register_operator(std::move(op));
}

const bool registered =
    define("Floor", []<class T>(const T& x) { return floor(x); }) &&
    define("Ceil", []<class T>(const T& x) { return ceil(x); }) &&
    define("Round", []<class T>(const T& x) { return round(x); }) &&
    define("Sqrt", []<class T>(const T& x) { return sqrt(x); }, {.mostly_positive = true}) &&
    define("Reciprocal", []<class T>(const T& x) { return 1 / x; }) &&
    define("Exp", []<class T>(const T& x) { return exp(x); }) &&
    define("Log", []<class T>(const T& x) { return log(x); }, {.mostly_positive = true}) &&
    define("Expm1", []<class T>(const T& x) { return expm1(x); }) &&
    define("Log1p", []<class T>(const T& x) { return log1p(x); }, {.mostly_positive = true}) &&
    define("Sin", []<class T>(const T& x) { return sin(x); }) &&
    define("Cos", []<class T>(const T& x) { return cos(x); }) &&
    define("Erf", []<class T>(const T& x) { return erf(x); }) &&
    define("Tanh", []<class T>(const T& x) { return tanh(x); }) &&
    define("Sigmoid", []<class T>(const T& x) { return sigmoid(x); }) &&
    define("Softplus", []<class T>(const T& x) { return softplus(x); });

}  // namespace
}  // namespace shapefuzz

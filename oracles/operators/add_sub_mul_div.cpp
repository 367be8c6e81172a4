// ONNX Add, Sub, Mul and Div, with NumPy's broadcasting. Div truncates integers.

#include "oracles/fast/elementwise.hpp"
#include "oracles/operators/elementwise.hpp"

namespace shapefuzz {
namespace {

// Unsigned differences are defined only if the first operand is the larger.
Domain domain_of_sub(const Case& c, int input) {
  if (!is_unsigned(c.input(0).dtype)) return {};
  return {.defined = input == 0 ? RealRange{16, 255} : RealRange{0, 16}};
}

Domain domain_of_mul(const Case& c, int /*input*/) {
  if (is_float(c.input(0).dtype)) return {};
  const double root = std::sqrt(static_cast<double>(range_of(c.input(0).dtype).high));
  return {.defined = RealRange{-root, root}};
}

Domain domain_of_div(const Case& /*c*/, int input) { return {.mostly_nonzero = input == 1}; }

template <class Function>
bool define(Name name, Function function, Domain (*domain)(const Case&, int) = nullptr) {
  Operator op = binary_operator(name, number_types);
  op.domain = domain;
  op.formula = on_numbers([function]<class T>(const Case&, const Inputs<T>& in, OutputTypes) {
    return elementwise(function, in[0], in[1]);
  });
  op.fast_path = [function](const Case& c, OutputTypes out) {
    return fast_elementwise(out[0], function, c.input(0), c.input(1));
  };
  return register_operator(std::move(op));
}

const bool registered = define("Add", std::plus()) && define("Sub", std::minus(), domain_of_sub) &&
                        define("Mul", std::multiplies(), domain_of_mul) &&
                        define("Div", std::divides(), domain_of_div);

}  // namespace
}  // namespace shapefuzz

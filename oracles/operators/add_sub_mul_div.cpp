// ONNX Add, Sub, Mul and Div, with NumPy's broadcasting. Div truncates integers.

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
  const auto element_of = [function](const Case&, const auto& in) {
    return [&in, function](const Index& at) { return function(in[0][at], in[1][at]); };
  };
  Operator op = with_elements(element_of, binary_operator(name, number_types));
  op.domain = domain;
  // Floats have a vectorised loop as well.
  op.fast_path = [function, others = op.fast_path](const Case& c, OutputTypes out) {
    return is_float(out[0].dtype) ? fast_elementwise(out[0], function, c.input(0), c.input(1))
                                  : others(c, out);
  };
  return register_operator(std::move(op));
}

const bool registered = define("Add", std::plus()) && define("Sub", std::minus(), domain_of_sub) &&
                        define("Mul", std::multiplies(), domain_of_mul) &&
                        define("Div", std::divides(), domain_of_div);

}  // namespace
}  // namespace shapefuzz

// ONNX Elu, Selu, Celu, HardSigmoid, HardSwish, Mish, Swish and ThresholdedRelu: each applies one
// function, with up to two real attributes, to every element.

#include "oracles/operators/activations.hpp"

#include "oracles/operators/elementwise.hpp"
#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

// A real attribute, and the values to draw for it. The first is the default.
struct Setting {
  Name name;
  std::vector<float> values;
};

// `function(x, settings)` gives one element, where `settings` holds the attributes in order.
template <class Function>
bool define(Name name, const std::vector<Setting>& settings, Function function) {
  Operator op = unary_operator(name, float_types);
  for (const Setting& setting : settings)
    op.attributes.push_back(real_attribute(setting.name, setting.values[0]));
  op.draw = [settings](Choices& choose, Draft& draft) {
    for (const auto& [attribute, values] : settings)
      draft.attr(attribute, double{values[choose.integer(0, std::ssize(values) - 1)]});
    draft.input(choose.shape());
  };
  op.formula = on_floats([=]<class T>(const Case& c, const Inputs<T>& in, OutputTypes) {
    Buffer<double> values;
    for (const Setting& setting : settings) values.push_back(c.real_attr(setting.name));
    return elementwise([&](const T& x) { return function(x, values); }, in[0]);
  });
  return register_operator(std::move(op));
}

// Returns alpha * (exp(x / width) - 1) for a negative x, and otherwise x. The bound of `exp(x) - 1`
// also holds for expm1.
template <class T>
T exponential_linear(const T& x, double alpha, double width = 1) {
  return select_by_sign(x, stored(T(alpha)) * (exp(width == 1 ? x : x / stored(T(width))) - 1), x);
}

template <class T>
T between(double low, const T& x, double high) {
  return max(min(x, high), low);
}

// The two usual forms round and overflow in different places. At -inf, one kernel selects 0 and
// another multiplies by it.
template <class T>
T hard_swish(const T& x) {
  const T y = by_either_formula(x * between(0, x * f32_constant(1.0 / 6) + 0.5, 1),
                                x * between(0, x + 3, 6) / 6);
  return undecided_if(x.value() == -INFINITY, y);
}

// Libraries give 0 or NaN for a NaN.
template <class T>
T thresholded(const T& x, double alpha) {
  const T gap = T::within(alpha - x.value(), x.bound() + stored(T::input(alpha)).bound());
  return undecided_if(std::isnan(x.value()), select_by_sign(gap, x, T()));
}

const bool registered =
    define("Elu", {{"alpha", {1, 0.1F, 2}}},
           [](const auto& x, const auto& s) { return exponential_linear(x, s[0]); }) &&
    define("Selu",
           {{"alpha", {1.67326319217681884765625F, 2}}, {"gamma", {1.05070102214813232421875F, 3}}},
           []<class T>(const T& x, const auto& s) {
             return stored(T(s[1])) * exponential_linear(x, s[0]);
           }) &&
    define("Celu", {{"alpha", {1, 0.5F, 2}}},
           [](const auto& x, const auto& s) { return exponential_linear(x, s[0], s[0]); }) &&
    define("HardSigmoid", {{"alpha", {0.2F, 1.0F / 6, 0.5F}}, {"beta", {0.5F, 0.6F}}},
           []<class T>(const T& x, const auto& s) {
             return between(0, scaled_by(x, s[0]) + stored(T(s[1])), 1);
           }) &&
    define("HardSwish", {}, [](const auto& x, const auto&) { return hard_swish(x); }) &&
    define("Mish", {}, [](const auto& x, const auto&) { return x * tanh(softplus(x)); }) &&
    define("Swish", {{"alpha", {1, 1, 1.702F, 0.5F}}},
           [](const auto& x, const auto& s) { return swish(x, s[0]); }) &&
    define("ThresholdedRelu", {{"alpha", {1, 0, 2, -0.5F}}},
           [](const auto& x, const auto& s) { return thresholded(x, s[0]); });

}  // namespace
}  // namespace shapefuzz

// Defines the activation functions that the gated activations share with the plain ones.
#pragma once

#include <numbers>

#include "oracles/reference.hpp"

namespace shapefuzz {

// Both formulas halve last, so that the bound allows for a product that overflows before that.
template <class T>
T gelu(const T& x) {
  return x * (1 + erf(x * (1 / std::numbers::sqrt2))) * 0.5;
}

template <class T>
T gelu_by_tanh(const T& x) {
  // Past this the tanh is 1 in every type, and stays so if the cube overflows.
  constexpr double saturated = 16;
  const T near = max(min(x, saturated), -saturated);
  const T cubic = near + f32_constant(0.044715) * near * near * near;
  return x * (1 + tanh(f32_constant(std::sqrt(2 / std::numbers::pi)) * cubic)) * 0.5;
}

// Returns the form of Gelu that the attribute `approximate` asks for.
template <class T>
auto gelu_for(const Case& c) {
  return c.text_attr("approximate") == "tanh" ? gelu_by_tanh<T> : gelu<T>;
}

template <class T>
T swish(const T& x, double alpha) {
  return x * stored(sigmoid(scaled_by(x, alpha)));
}

}  // namespace shapefuzz

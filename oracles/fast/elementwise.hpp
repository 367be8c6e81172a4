// Computes the outputs of elementwise operators faster, or in less memory, than their formulas do.
#pragma once

#include <optional>

#include <shapefuzz/vectorized.hpp>
#include "oracles/framework/formula.hpp"
#include "oracles/framework/tabulate.hpp"

namespace shapefuzz {

// Returns a float tensor's elements as doubles, broadcast to `shape`.
Buffer<double> widened(const Tensor& tensor, const Shape& shape);

// Computes each output element as `function` of the matching element of each input. The inputs must
// have the output's dtype, and broadcast to its shape. The loop is vectorised if `function` can be
// inlined. Returns nothing for an output that is not a float.
template <class Function, class... Tensors>
std::optional<Expected> fast_elementwise(const TensorType& type, const Function& function,
                                         const Tensors&... inputs) {
  if (!is_float(type.dtype)) return std::nullopt;
  Output<Real> output(type);
  [&](const auto&... values) {
    vectorized([&, size = type.shape.elements()] {
      for (int64_t position = 0; position < size; ++position) [[clang::always_inline]]
        output.set(position, function(Real::input(values[position])...));
    });
  }(widened(inputs, type.shape)...);
  return output.finish();
}

// Writes each element straight to the output, which takes a third of the memory of holding them all
// as numbers first. `element_of(c, in)` returns the function from an index to that element.
template <class ElementOf>
Expected streamed(const ElementOf& element_of, const Case& c, const TensorType& type) {
  return is_float(type.dtype) ? tabulate(type, element_of(c, Inputs<Real>(c)))
                              : tabulate(type, element_of(c, Inputs<ExactInt>(c)));
}

}  // namespace shapefuzz

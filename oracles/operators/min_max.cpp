// ONNX Min and Max: the least or greatest of any number of inputs, with NumPy's broadcasting. NaN
// propagates.

#include "oracles/operators/elementwise.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  draw_operands(choose, draft, choose.one_of({2, 2, 1, 3, 5}));
}

bool define(Name name, bool is_max) {
  const auto element_of = [is_max]<class T>(const Case& c, const Inputs<T>& in) {
    return [&c, &in, is_max](const Index& at) {
      T best = in[0][at];
      for (std::size_t input = 1; input < c.inputs.size(); ++input)
        best = is_max ? max(best, in[input][at]) : min(best, in[input][at]);
      return best;
    };
  };
  const Operator op{
      .name = name,
      .inputs = {{.name = "data", .dtypes = number_types, .variadic = true}},
      .draw = draw,
      .infer = [](const Case& c) { return broadcast_all(c, c.input(0).dtype); },
      .computes_values = false,
  };
  return register_operator(with_elements(element_of, op));
}

const bool registered = define("Min", false) && define("Max", true);

}  // namespace
}  // namespace shapefuzz

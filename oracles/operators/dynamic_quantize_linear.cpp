// ONNX DynamicQuantizeLinear: quantizes x to u8, with the scale and zero point that just fit its
// range and 0. If x is all zeros, the scale is 1.

#include "oracles/operators/quantization.hpp"
#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

const auto formula = on_floats([]<class T>(const Case&, const Inputs<T>& in, OutputTypes) {
  T lowest;
  T highest;
  for (int64_t at = 0; at < in[0].size(); ++at) {
    lowest = min(lowest, in[0][at]);
    highest = max(highest, in[0][at]);
  }
  const T range = highest - lowest;
  const bool is_empty = range.value() == 0 && range.bound() == 0;
  const T scale =
      is_empty ? T(1)
               : undecided_if(!std::isfinite(range.value()) || range.may_be_zero(), range / 255);
  const T zero_point = quantized(-lowest / scale, T(), DType::u8);
  return outputs_of(
      elementwise([&](const T& x) { return quantized(x / scale, zero_point, DType::u8); }, in[0]),
      compute_flat(Shape(), [&](int64_t) { return scale; }),
      compute_flat(Shape(), [&](int64_t) { return zero_point; }));
});

const bool registered = register_operator({
    .name = "DynamicQuantizeLinear",
    .inputs = {{"x", {DType::f32}}},
    .outputs = {"y", "y_scale", "y_zero_point"},
    .required_outputs = 3,
    .draw = [](Choices& choose, Draft& draft) { draft.input(choose.shape()); },
    .infer = [](const Case& c) -> Inferred {
      return Buffer<TensorType>{{DType::u8, c.input(0).shape}, {DType::f32}, {DType::u8}};
    },
    .formula = formula,
});

}  // namespace
}  // namespace shapefuzz

// Draws and checks the scales of quantized operators.

#include "oracles/operators/quantization.hpp"

namespace shapefuzz {

Domain scale_domain(RealRange usual) {
  // Every type of scale holds these as normal numbers.
  constexpr RealRange safe = {0x1p-14, 0x1p15};
  const auto within_safe = [&](double end) { return std::clamp(end, safe.low, safe.high); };
  return {.defined = safe,
          .decidable = RealRange{within_safe(usual.low), within_safe(usual.high)},
          .is_scale = true};
}

double typical_size(const Tensor& values, const Tensor* scale, const Tensor* zero_point) {
  const auto first_of = [](const Tensor* tensor, double otherwise) {
    return tensor != nullptr && tensor->has_values() && tensor->size() > 0 ? tensor->real(0)
                                                                           : otherwise;
  };
  const double zero = first_of(zero_point, 0);
  double squares = 0;
  for (int64_t at = 0; values.has_values() && at < values.size(); ++at) {
    const double value = values.real(at) - zero;
    if (std::isfinite(value)) squares += value * value;
  }
  const double size = std::sqrt(squares / static_cast<double>(values.size())) * first_of(scale, 1);
  return size > 0 && std::isfinite(size) ? size : 1;
}

Operator with_scales(Operator op, std::vector<int> scales, std::shared_ptr<const Formula> formula) {
  op.formula = formula;
  op.reference = [scales = std::move(scales), formula = std::move(formula)](
                     const Case& c, OutputTypes out) -> Expected {
    for (const int input : scales) {
      for (int64_t at = 0; c.has_input(input) && at < c.input(input).size(); ++at) {
        const double scale = c.input(input).real(at);
        if (!(scale > 0 && std::isfinite(scale)))
          return out_of_contract("a scale is not positive and finite");
      }
    }
    return evaluate(*formula, c, out);
  };
  return op;
}

}  // namespace shapefuzz

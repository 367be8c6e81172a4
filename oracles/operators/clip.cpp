// ONNX Clip: min(max(x, low), high), so the upper limit wins if the two cross. Either may be left
// out.

#include "oracles/fast/elementwise.hpp"
#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  draft.input(choose.shape());
  for (const bool is_lower : {true, false}) {
    const int kind = choose.weighted({2, 3, 3});
    const int64_t limit =
        is_lower && !is_unsigned(draft.dtype) ? -choose.integer(0, 2) : choose.integer(1, 6);
    if (kind == 0) draft.leave_out();
    if (kind == 1) draft.parameter(Tensor::scalar(limit, draft.dtype));
    if (kind == 2) draft.input(draft.may_be_invalid && choose.chance(50) ? Shape{2} : Shape());
  }
}

Inferred infer(const Case& c) {
  const Validity validity = check_scalar(c, 1) & check_scalar(c, 2);
  return validity.is_invalid() ? Inferred(validity) : Inferred(c.input(0), validity);
}

// Returns the function that clips one element. A limit that is left out reads as 0, and is not
// used.
template <class T>
auto function_for(const Case& c, const Inputs<T>& in) {
  return
      [has_low = c.has_input(1), has_high = c.has_input(2), low = in[1][0], high = in[2][0]](T x) {
        if (has_low) x = max(x, low);
        if (has_high) x = min(x, high);
        // An infinity with no limit on its side is undecided. ONNX's text clips it to the largest
        // finite number, but ONNX's reference implementation leaves it infinite.
        const bool is_unlimited = std::isinf(x.value()) && !(x.value() < 0 ? has_low : has_high);
        return undecided_if(is_unlimited || std::isnan(low.value()) || std::isnan(high.value()), x);
      };
}

std::optional<Expected> fast_path(const Case& c, OutputTypes out) {
  return fast_elementwise(out[0], function_for(c, Inputs<Real>(c)), c.input(0));
}

InputDefinition limit(Name name) {
  return {.name = name, .dtypes = number_types, .optional = true, .parameter = Parameter::scalar};
}

const bool registered = register_operator({
    .name = "Clip",
    .inputs = {{"x", number_types}, limit("min"), limit("max")},
    .draw = draw,
    .infer = infer,
    .formula = on_numbers([]<class T>(const Case& c, const Inputs<T>& in, OutputTypes) {
      return elementwise(function_for(c, in), in[0]);
    }),
    .fast_path = fast_path,
    .computes_values = false,
});

}  // namespace
}  // namespace shapefuzz

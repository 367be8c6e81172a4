// ONNX Cast: converts to the type `to`. Floats round to nearest, or are truncated to integers;
// integers keep their low bits; and whatever is not zero is true.

#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

// This is the last of TensorProto.DataType at opset 23.
constexpr int64_t highest_type_number = 23;

std::optional<DType> target_of(const Case& c) { return dtype_of_onnx_number(c.attr("to")); }

void draw(Choices& choose, Draft& draft) {
  const DType target =
      wildcard_types[static_cast<int>(choose.integer(0, wildcard_types.size() - 1))];
  draft.attr("to", draft.may_be_invalid && choose.chance(30) ? 0 : onnx_number_of(target));
  draft.input(choose.shape());
}

Inferred infer(const Case& c) {
  if (c.attr("to") < 1 || c.attr("to") > highest_type_number) return invalid("'to' is not a type");
  if (!target_of(c)) return out_of_contract("'to' is a type that shapefuzz does not have");
  return {TensorType{*target_of(c), c.input(0).shape}, check_flags(c, {"saturate"})};
}

// Returns the floats of one type that lie in an integer type's range.
RealRange castable(DType source, DType target) {
  const IntegerRange range = range_of(target);
  const double past_highest = static_cast<double>(range.high) + 1;
  const double below = -next_above(source, -round_to(source, past_highest));
  return {static_cast<double>(range.low), std::min(below, past_highest - 1)};
}

Domain domain(const Case& c, int /*input*/) {
  const DType target = target_of(c).value_or(DType::boolean);
  if (!is_float(c.input(0).dtype) || is_float(target) || target == DType::boolean) return {};
  return {.defined = castable(c.input(0).dtype, target)};
}

Expected to_integer(const Tensor& x, const TensorType& type) {
  const IntegerRange range = range_of(type.dtype);
  Tensor y = Tensor::unset(type.dtype, type.shape);
  for (int64_t at = 0; at < x.size(); ++at) {
    if (!is_float(x.dtype)) {
      y.set_integer(at, x.integer(at));
      continue;
    }
    const double whole = std::trunc(x.real(at));
    if (std::isnan(whole) || whole < static_cast<double>(range.low) ||
        whole >= static_cast<double>(range.high) + 1)
      return out_of_contract("a float is out of the integer type's range");
    y.set_integer(at, static_cast<int64_t>(whole));
  }
  return y;
}

Expected reference(const Case& c, OutputTypes out) {
  const Tensor& x = c.input(0);
  if (is_float(out[0].dtype))
    return tabulate_flat(out[0],
                         [&](int64_t at) { return converted(x.real(at), x.dtype, out[0].dtype); });
  if (out[0].dtype != DType::boolean) return to_integer(x, out[0]);
  // A subnormal is true, unless a kernel reads it as zero.
  return tabulate_flat(out[0], [&](int64_t at) {
    return may_be_flushed(x.real(at)) ? AnyOf{1, {0, 1}} : AnyOf{x.real(at) != 0};
  });
}

const bool registered = register_operator({
    .name = "Cast",
    .inputs = {{"input", all_types}},
    .attributes = {required(dtype_attribute("to")), integer_attribute("saturate", 1)},
    .draw = draw,
    .infer = infer,
    .domain = domain,
    .reference = reference,
});

}  // namespace
}  // namespace shapefuzz

// ONNX Cast: converts to the type `to`. Floats round to nearest, or are truncated to integers;
// integers keep their low bits; and whatever is not zero is true. With `saturate`, a number too
// large for an 8-bit float becomes its largest.

#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

// This is the last of TensorProto.DataType at opset 29.
constexpr int64_t highest_type_number = 28;

std::optional<DType> target_of(const Case& c) { return dtype_of_onnx_number(c.attr("to")); }

void draw(Choices& choose, Draft& draft) {
  const DType target =
      wildcard_types[static_cast<int>(choose.integer(0, wildcard_types.size() - 1))];
  draft.attr("to", draft.may_be_invalid && choose.chance(30) ? 0 : onnx_number_of(target));
  if (draft.is_named("round_mode"))
    draft.attr("round_mode", choose.one_of<Name>({"up", "down", "nearest"}));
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
  if (is_small_float(source))
    return {static_cast<double>(range.low), static_cast<double>(range.high)};
  const double past_highest = static_cast<double>(range.high) + 1;
  const double below = -next_above(source, -round_to(source, past_highest));
  return {static_cast<double>(range.low), std::min(below, past_highest - 1)};
}

Domain domain(const Case& c, int /*input*/) {
  const DType target = target_of(c).value_or(DType::boolean);
  if (target == DType::f8e8m0 || (target == DType::u64 && !is_float(c.input(0).dtype)))
    return {.mostly_positive = true};
  if (!is_float(c.input(0).dtype) || is_float(target) || target == DType::boolean) return {};
  return {.defined = castable(c.input(0).dtype, target)};
}

Expected to_integer(const Tensor& x, const TensorType& type) {
  const IntegerRange range = range_of(type.dtype);
  Tensor y = Tensor::unset(type.dtype, type.shape);
  for (int64_t at = 0; at < x.size(); ++at) {
    if (!is_float(x.dtype)) {
      if (type.dtype == DType::u64 && x.integer(at) < 0)
        return out_of_contract(
            "the result is a u64 of 2^63 or more, which shapefuzz does not hold");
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

// Rounds to f8e8m0 as `round_mode` says. ONNX leaves the result open below the type's range, and
// above it unless it saturates.
template <class T>
T to_power_of_two(const Case& c, const T& x) {
  const Name mode = c.has_attr("round_mode") ? c.text_attr("round_mode") : "up";
  const FloatFormat format = format_of(DType::f8e8m0);
  const double largest = c.attr("saturate") != 0 ? format.largest : INFINITY;
  const auto power = [&](double value) {
    const double below = std::exp2(std::logb(value));
    const bool rises = mode == "up" ? value > below : mode == "nearest" && value >= 1.5 * below;
    return std::min(rises ? 2 * below : below, largest);
  };
  const T y = stepwise(power, x);
  return undecided_if(x.value() - x.bound() < format.smallest || y.value() > format.largest, y);
}

template <class T>
T cast(const Case& c, const T& x, DType to) {
  if (to == DType::f8e8m0) return to_power_of_two(c, x);
  if (is_float(to)) return cast_to(x, to, is_small_float(to) && c.attr("saturate") != 0);
  if (to == DType::boolean) return abs(sign(x));
  const T whole = stepwise([](double value) { return std::trunc(value); }, x);
  const bool fits = std::fabs(whole.value()) < 0x1p53 &&
                    range_of(to).contains(static_cast<int64_t>(whole.value()));
  return undecided_if(!fits, whole);
}

const auto formula = on_floats([]<class T>(const Case& c, const Inputs<T>& in, OutputTypes out) {
  return elementwise([&](const T& x) { return cast(c, x, out[0].dtype); }, in[0]);
});

// Unlike the formula, this wraps integers, and allows a conversion by way of f32.
Expected reference(const Case& c, OutputTypes out) {
  const Tensor& x = c.input(0);
  if (is_small_float(out[0].dtype)) return evaluate(*formula, c, out);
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
    .attributes = {required(dtype_attribute("to")),
                   integer_attribute("saturate", 1),
                   {.name = "round_mode",
                    .type = AttributeType::text,
                    .words = {"up", "down", "nearest"}}},
    .draw = draw,
    .infer = infer,
    .domain = domain,
    .formula = formula,
    .reference = reference,
});

}  // namespace
}  // namespace shapefuzz

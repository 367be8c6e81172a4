// ONNX Trilu: keeps the upper or lower triangle of each matrix, and zeroes the rest. Element [i, j]
// is kept if j - i >= k with `upper`, and if j - i <= k without.

#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  const Shape shape = choose.shape({.min_rank = 2});
  draft.attr("upper", choose.integer(0, 1));
  draft.input(shape);
  if (!choose.chance(75)) return;
  draft.parameter(Tensor::scalar(
      choose.chance(5) ? choose.one_of<int64_t>({INT32_MAX, INT32_MIN, int64_t{1} << 32})
                       : choose.integer(-shape[shape.rank() - 2] - 1, shape.back() + 1)));
}

Inferred infer(const Case& c) {
  if (c.input(0).rank() < 2) return invalid("the rank is below 2");
  const Validity scalar = check_scalar(c, 1);
  if (scalar.is_invalid()) return scalar;
  return {c.input(0), scalar & check_flags(c, {"upper"})};
}

Expected reference(const Case& c, OutputTypes out) {
  const Values<Element> x(c.input(0));
  const Tensor zero = Tensor::zeros(out[0].dtype, {});
  const int64_t k = c.has_input(1) ? c.input(1).integer(0) : 0;
  const bool keeps_upper = c.attr("upper") != 0;
  return tabulate(out[0], [&](const Index& at) {
    const int64_t diagonal = at.back() - at[at.rank() - 2];
    return (keeps_upper ? diagonal >= k : diagonal <= k) ? x[at] : Element{zero.element(0)};
  });
}

const bool registered = register_operator({
    .name = "Trilu",
    .inputs = {{"input", all_types},
               {"k", {DType::i64}, TypeGroup::own, true, false, Parameter::scalar}},
    .attributes = {integer_attribute("upper", 1)},
    .draw = draw,
    .infer = infer,
    .reference = reference,
    .computes_values = false,
});

}  // namespace
}  // namespace shapefuzz

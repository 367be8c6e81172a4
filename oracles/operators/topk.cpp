// ONNX TopK: the k largest or smallest elements along `axis`, and their indices. Ties go to the
// lower index. With `sorted=0` they may come in any order.

#include "oracles/operators/ranking.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  const int64_t length = draw_lines(choose, draft);
  const int64_t most = choose.chance(50) ? length : std::min<int64_t>(length, 8);
  const int64_t k = choose.chance(15)                 ? length
                    : choose.chance(2) || length == 0 ? 0
                                                      : choose.integer(1, most);
  draft.parameter(Tensor::list(Shape{k}));
  draft.attr("largest", int64_t{!choose.chance(40)});
  draft.attr("sorted", int64_t{!choose.chance(25)});
}

Inferred infer(const Case& c) {
  const Tensor& x = c.input(0);
  const std::optional<int> axis = normalize_axis(c.attr("axis"), x.rank());
  if (!axis) return invalid("the axis is out of range");
  if (c.input(1).shape != Shape{1}) return invalid("k is not a list of one");
  const int64_t k = c.input(1).integer(0);
  if (k < 0 || k > x.dim(*axis)) return invalid("k is out of range");
  const Shape shape = x.shape.with(*axis, k);
  return {{{x.dtype, shape}, {DType::i64, shape}},
          check_flags(c, {"largest", "sorted"}) &
              (k == 0 ? unspecified("k is not positive") : Validity())};
}

RankingRule rule_of(const Case& c) {
  return {.axis = axis_of(c),
          .count = c.input(1).integer(0),
          .wants_largest = c.attr("largest") != 0,
          .is_sorted = c.attr("sorted") != 0};
}

const auto formula = on_floats([]<class T>(const Case& c, const Inputs<T>& in, OutputTypes out) {
  const RankingRule rule = rule_of(c);
  Values<T> values(out[0].shape);
  Values<T> indices(out[0].shape);
  for_each_line(in[0].shape(), rule.axis, [&](const Line& line) {
    const Buffer<Ranked<T>> places =
        first_places(in[0].along(line), rule.count, rule.wants_largest);
    for (int64_t place = 0; place < rule.count; ++place) {
      values.set(rule.answer_to(line)[place], places[place].value);
      indices.set(rule.answer_to(line)[place], places[place].index);
    }
  });
  return outputs_of(std::move(values), std::move(indices));
});

// Unlike the formula, this copies the values bit for bit, and allows every right order.
Expected reference(const Case& c, OutputTypes out) {
  return select_by_rank(c.input(0), rule_of(c), out);
}

const bool registered = register_operator({
    .name = "TopK",
    // bf16 is from opset 24.
    .inputs = {{"x", number_types}, integer_list("k")},
    .attributes = {axis_attribute("axis", -1), integer_attribute("largest", 1),
                   integer_attribute("sorted", 1)},
    .outputs = {"values", "indices"},
    .required_outputs = 2,
    .draw = draw,
    .infer = infer,
    .formula = formula,
    .reference = reference,
    .computes_values = false,
});

}  // namespace
}  // namespace shapefuzz

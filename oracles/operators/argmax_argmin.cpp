// ONNX ArgMax and ArgMin: where along `axis` the largest or smallest element is. Ties go to the
// lower index, or with `select_last_index` to the higher.

#include "oracles/operators/ranking.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  draw_lines(choose, draft);
  draft.attr("keepdims", choose.integer(0, 1));
  draft.attr("select_last_index", choose.integer(0, 1));
}

Inferred infer(const Case& c) {
  const Shape& shape = c.input(0).shape;
  const std::optional<int> axis = normalize_axis(c.attr("axis"), shape.rank());
  if (!axis) return invalid("the axis is out of range");
  return {
      TensorType{DType::i64, c.attr("keepdims") != 0 ? shape.with(*axis, 1) : shape.without(*axis)},
      shape[*axis] == 0 ? out_of_contract("an empty axis has no index")
                        : check_flags(c, {"keepdims", "select_last_index"})};
}

bool define(Name name, bool wants_largest) {
  return register_operator({
      .name = name,
      .inputs = {{"data", number_types}},
      .attributes = {axis_attribute("axis", 0), integer_attribute("keepdims", 1),
                     integer_attribute("select_last_index", 0)},
      .draw = draw,
      .infer = infer,
      .reference =
          [wants_largest](const Case& c, OutputTypes out) {
            return select_by_rank(
                c.input(0), {axis_of(c), 1, wants_largest, c.attr("select_last_index") != 0}, out);
          },
      .computes_values = false,
  });
}

const bool registered = define("ArgMax", true) && define("ArgMin", false);

}  // namespace
}  // namespace shapefuzz

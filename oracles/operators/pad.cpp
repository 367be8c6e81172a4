// ONNX Pad: adds elements before and after each of `axes`, or removes them where a pad is negative.
// `mode` says what is added. Two elements before [1, 2, 3] are [0, 0] with constant, [3, 2] with
// reflect, [1, 1] with edge, and [2, 3] with wrap.

#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

enum Input : std::uint8_t { data, pads, constant_value, axes };

int64_t draw_amount(Choices& choose, int64_t length, bool may_remove, bool may_add) {
  const int kind = choose.weighted({35, 45, 8, 12});
  if (kind == 3 && may_remove) return -choose.integer(0, length);
  if (kind == 0 || !may_add) return 0;
  return kind == 2 ? choose.integer(0, std::min<int64_t>(2 * length + 1, 70))
                   : choose.integer(1, 2);
}

void draw(Choices& choose, Draft& draft) {
  const Shape shape = choose.shape({.min_rank = 1, .max_rank = 6});
  const Name mode = choose.one_of<Name>({"constant", "constant", "reflect", "edge", "wrap"});
  const bool is_constant = mode == "constant";
  const bool has_axes = choose.chance(30);
  Buffer<int64_t> which = draw_axes(choose, shape.rank());
  if (!has_axes) which.resize(shape.rank());
  Buffer<int64_t> amounts(2 * which.size());
  for (int i = 0; i < which.size(); ++i) {
    const int64_t length = shape[has_axes ? wrap(which[i], shape.rank()) : i];
    const bool may_mix = is_constant || choose.chance(10);
    const int64_t before = amounts[i] =
        draw_amount(choose, length, true, is_constant || length > 0);
    amounts[which.size() + i] =
        draw_amount(choose, length + std::min<int64_t>(before, 0), may_mix || before <= 0,
                    may_mix || (before >= 0 && length > 0));
  }
  draft.attr("mode", mode);
  draft.input(shape);
  draft.parameter(Tensor::list(amounts));
  is_constant&& choose.chance(60) ? draft.input({}) : draft.leave_out();
  if (has_axes) draft.parameter(Tensor::list(which, choose.one_of({DType::i64, DType::i32})));
}

struct Amounts {
  Shape before, after;
};

Amounts amounts_of(const Case& c) {
  const int rank = c.input(data).rank();
  const int64_t count = c.input(pads).size() / 2;
  Amounts amounts{Shape::filled(rank, 0), Shape::filled(rank, 0)};
  for (int64_t i = 0; i < count; ++i) {
    const int64_t axis = c.has_input(axes) ? wrap(c.input(axes).integer(i), rank) : i;
    amounts.before[axis] = c.input(pads).integer(i);
    amounts.after[axis] = c.input(pads).integer(count + i);
  }
  return amounts;
}

// ONNX does not say whether elements are removed before or after others are copied from them.
Validity check_amounts(Name mode, int64_t length, int64_t before, int64_t after) {
  const int64_t kept = length + std::min<int64_t>(before, 0) + std::min<int64_t>(after, 0);
  const int64_t added = std::max(before, after);
  if (kept < 0) return out_of_contract("more is removed than the axis has");
  if (mode == "constant" || added <= 0) return {};
  if (kept == 0) return out_of_contract("there is nothing to pad with");
  const bool order_matters =
      kept < length && (mode == "wrap" || (mode == "reflect" && added >= kept));
  return order_matters ? out_of_contract("an axis is padded with what is removed") : Validity();
}

Inferred infer(const Case& c) {
  TensorType y = c.input(data);
  Validity validity = check_axes(c, axes) & check_scalar(c, constant_value);
  if (validity.is_invalid()) return validity;
  if (c.input(pads).shape != Shape{2 * (c.has_input(axes) ? c.input(axes).size() : y.shape.rank())})
    return invalid("there are not two pads for each axis");
  if (!all_within(c.input(pads), range_of(DType::i32)))
    return out_of_contract("a pad does not fit 32 bits");
  if (y.shape.rank() == 0) validity = out_of_contract("a scalar is padded");
  const auto [before, after] = amounts_of(c);
  for (int axis = 0; axis < y.shape.rank(); ++axis) {
    validity =
        validity & check_amounts(c.text_attr("mode"), y.shape[axis], before[axis], after[axis]);
    y.shape[axis] += before[axis] + after[axis];
    if (y.shape[axis] < 0) return invalid("a dim of the output is negative");
  }
  return {y, validity};
}

// Returns the index that padding at `at`, outside an axis of `length` elements, is copied from.
int64_t source_of(Name mode, int64_t at, int64_t length) {
  if (mode == "edge" || length == 1) return std::clamp<int64_t>(at, 0, length - 1);
  const int64_t period = mode == "wrap" ? length : 2 * (length - 1);
  const int64_t phase = (at % period + period) % period;
  return phase < length ? phase : period - phase;
}

Expected reference(const Case& c, OutputTypes out) {
  const Values<Element> x(c.input(data));
  const Tensor constant =
      c.has_input(constant_value) ? c.input(constant_value) : Tensor::zeros(out[0].dtype, {});
  const Shape before = amounts_of(c).before;
  const Name mode = c.text_attr("mode");
  return tabulate(out[0], [&](Index at) {
    for (int axis = 0; axis < x.rank(); ++axis) {
      at[axis] -= before[axis];
      if (at[axis] >= 0 && at[axis] < x.dim(axis)) continue;
      if (mode == "constant") return Element{constant.element(0)};
      at[axis] = source_of(mode, at[axis], x.dim(axis));
    }
    return x[at];
  });
}

const bool registered = register_operator({
    .name = "Pad",
    .inputs = {{"data", all_types},
               integer_list("pads"),
               {.name = "constant_value",
                .dtypes = all_types,
                .optional = true,
                .parameter = Parameter::scalar},
               {"axes", index_types, TypeGroup::own, true, false, Parameter::list, true}},
    .attributes = {word_attribute("mode", {"constant", "reflect", "edge", "wrap"})},
    .draw = draw,
    .infer = infer,
    .reference = reference,
    .computes_values = false,
});

}  // namespace
}  // namespace shapefuzz

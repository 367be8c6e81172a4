// ONNX GroupNormalization: splits the channels of each instance of the batch into `num_groups`
// groups, and normalises each group by its own mean and variance. Each channel has a scale and a
// bias. InstanceNormalization is the same with one channel in each group.

#include "oracles/operators/normalization.hpp"

namespace shapefuzz {
namespace {

void draw(Choices& choose, Draft& draft) {
  const int places = choose.weighted({10, 35, 45, 10});
  choose.plan_dims(places + 3);
  const int64_t instances = choose.dim();
  const int64_t groups = choose.dim({.min = 1});
  const int64_t channels = groups * choose.dim();
  draft.attr("num_groups", draft.may_be_invalid && choose.chance(20) ? 0 : groups);
  draw_epsilon(choose, draft);
  draw_stash_type(choose, draft);
  draft.input(Shape{instances, channels} + choose.dims(places));
  draft.input({channels});
  draft.input({channels});
}

Inferred infer(const Case& c) {
  const Tensor& x = c.input(0);
  if (x.rank() < 2) return invalid("the rank is below 2");
  if (c.attr("num_groups") < 1 || x.dim(1) % c.attr("num_groups") != 0)
    return invalid("num_groups does not divide the channels");
  if (const Validity validity = check_channels(c); validity.is_invalid()) return validity;
  return {x, check_epsilon_and_stash_type(c)};
}

void draw_instances(Choices& choose, Draft& draft) {
  const Shape shape = choose.shape({.min_rank = 3, .max_rank = 5});
  draw_epsilon(choose, draft);
  draft.input(shape);
  draft.input({shape[1]});
  draft.input({shape[1]});
}

Inferred infer_instances(const Case& c) {
  if (c.input(0).rank() < 3) return invalid("the rank is below 3");
  if (const Validity validity = check_channels(c); validity.is_invalid()) return validity;
  return {c.input(0), check_epsilon(c)};
}

int64_t group_count(const Case& c) {
  return c.has_attr("num_groups") ? c.attr("num_groups") : c.input(0).dim(1);
}

const auto formula = on_floats([]<class T>(const Case& c, const Inputs<T>& in, OutputTypes out) {
  const Values<T>& x = in[0];
  if (x.size() == 0) return Values<T>(out[0].shape);
  const Buffer<Statistics<T>> groups =
      measure_runs(c, x, x.dim(0) * group_count(c), statistics_of<T>);
  const int64_t group_size = x.size() / std::ssize(groups);
  const int64_t places = channel_view(c.input(0))[2];
  return compute_flat(out[0].shape, [&](int64_t at) {
    const int64_t channel = at / places % x.dim(1);
    return normalize(x[at], groups[at / group_size], in[1][channel], in[2][channel]);
  });
});

Operator by_channel(Operator op) {
  op.inputs = {{"x", float_types}, {"scale", float_types}, {"bias", float_types}};
  op.domain = normalization_domain;
  op.arithmetic = normalization_arithmetic;
  op.formula = formula;
  return op;
}

const bool registered = register_operators({
    by_channel({.name = "GroupNormalization",
                .attributes = {required({"num_groups"}), epsilon_attribute(), stash_attribute()},
                .draw = draw,
                .infer = infer}),
    by_channel({.name = "InstanceNormalization",
                .attributes = {epsilon_attribute()},
                .draw = draw_instances,
                .infer = infer_instances}),
});

}  // namespace
}  // namespace shapefuzz

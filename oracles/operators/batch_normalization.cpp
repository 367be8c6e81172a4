// ONNX BatchNormalization: y = (x - mean) / sqrt(variance + epsilon) * scale + bias, for each
// channel. The mean and variance are inputs. In training they are measured over the batch instead,
// and two more outputs blend the input statistics with the measured ones, by `momentum`.

#include "oracles/operators/normalization.hpp"

namespace shapefuzz {
namespace {

enum Input : std::uint8_t { data, scale, bias, input_mean, input_var };

void draw(Choices& choose, Draft& draft) {
  const Shape shape = choose.shape({.min_rank = choose.chance(10) ? 1 : 2, .max_rank = 5});
  draw_epsilon(choose, draft);
  draft.attr("training_mode", int64_t{choose.chance(30)});
  draft.attr("momentum", double{choose.one_of({0.9F, 0.5F, 0.0F, 1.0F})});
  draft.input(shape);
  const bool has_one_type = !choose.chance(20);
  const Shape each_channel = {shape.rank() < 2 ? 1 : shape[1]};
  for (int input = scale; input <= input_var; ++input)
    has_one_type ? draft.input(each_channel, draft.dtype) : draft.input(each_channel);
}

Inferred infer(const Case& c) {
  if (c.input(0).rank() == 0) return invalid("x is a scalar");
  if (const Validity validity = check_channels(c); validity.is_invalid()) return validity;
  Buffer<TensorType> outputs = {c.input(0)};
  if (c.attr("training_mode") != 0) outputs.insert(outputs.end(), 2, c.input(input_mean));
  return {outputs, check_epsilon(c) & check_flags(c, {"training_mode"})};
}

Domain domain(const Case& c, int input) {
  Domain values = normalization_domain(c, input);
  values.mostly_positive = input == input_var;
  if (input == scale) values.decidable = RealRange{-16, 16};
  return values;
}

// With the statistics given, all of the operator is a scale and a shift, which a kernel may work
// out in the type of any input.
Arithmetic arithmetic_of(const Case& c, Arithmetic usual) {
  Arithmetic allowed = normalization_arithmetic(c, usual);
  if (c.attr("training_mode") != 0) return allowed;
  for (const std::optional<Tensor>& input : c.inputs)
    allowed = also_computing_in(allowed, input->dtype);
  return allowed;
}

// Gathers one channel from every instance. `view` is [instance, channel, place].
template <class T>
Buffer<T> channel_of(const Values<T>& x, const Shape& view, int64_t channel) {
  Buffer<T> all;
  all.reserve(view[0] * view[2]);
  for_each_index({view[0], view[2]}, [&](const Index& at) {
    all.push_back(x[(at[0] * view[1] + channel) * view[2] + at[1]]);
  });
  return all;
}

// Returns running * momentum + current * (1 - momentum), which a kernel may also compute as
// running + (current - running) * (1 - momentum).
template <class T>
T blend(const T& running, const T& current, const T& momentum) {
  const T rest = stored(1 - momentum);
  const T mixed = stored(running * momentum) + stored(stored(current) * rest);
  const T step = stored(stored(stored(current) - running) * rest);
  return undecided_if(!std::isfinite(step.value()), by_either_formula(mixed, running + step));
}

const auto formula = on_floats([]<class T>(const Case& c, const Inputs<T>& in, OutputTypes out) {
  const bool is_training = c.attr("training_mode") != 0;
  const double epsilon = c.real_attr("epsilon");
  const Values<T>& means = in[input_mean];
  const Values<T>& variances = in[input_var];
  const Shape view = channel_view(c.input(data));

  Buffer<Statistics<T>> channels(view[1]);
  for (int64_t i = 0; i < view[1]; ++i) {
    channels[i] = is_training
                      ? statistics_of<T>(channel_of(in[data], view, i), epsilon)
                      : Statistics<T>{means[i], variances[i], rsqrt(variances[i] + epsilon)};
  }
  Values<T> y = compute_flat(out[0].shape, [&](int64_t at) {
    const int64_t i = at / view[2] % view[1];
    return normalize(in[data][at], channels[i], in[scale][i], in[bias][i]);
  });
  if (!is_training) return outputs_of(std::move(y));

  const T momentum = stored(T(c.real_attr("momentum")));
  const auto new_mean = [&](int64_t i) { return blend(means[i], channels[i].mean, momentum); };
  const auto new_variance = [&](int64_t i) {
    return blend(variances[i], channels[i].variance, momentum);
  };
  return outputs_of(std::move(y), compute_flat(out[1].shape, new_mean),
                    compute_flat(out[2].shape, new_variance));
});

const bool registered = register_operator({
    .name = "BatchNormalization",
    .inputs = {{"x", float_types},
               {"scale", float_types, TypeGroup::second},
               {"bias", float_types, TypeGroup::second},
               {"input_mean", float_types, TypeGroup::third},
               {"input_var", float_types, TypeGroup::third}},
    .attributes = {epsilon_attribute(), real_attribute("momentum", 0.9F),
                   integer_attribute("training_mode", 0)},
    .outputs = {"y", "running_mean", "running_var"},
    .draw = draw,
    .infer = infer,
    .domain = domain,
    .arithmetic = arithmetic_of,
    .formula = formula,
});

}  // namespace
}  // namespace shapefuzz

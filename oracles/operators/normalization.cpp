// ONNX's normalisations: y = (x - mean) / sqrt(variance + epsilon) * scale + bias.
//
//   LayerNormalization  takes the statistics over the axes from `axis` on
//   RMSNormalization    does too, with a mean of 0 and no bias
//   GroupNormalization  takes them over each group of channels of each instance
//   BatchNormalization  is given them for each channel, or in training takes them over the batch

#include "oracles/fast/matrix_product.hpp"
#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

struct Statistics {
  Real mean;
  Real variance;
  Real inverse_deviation;
};

// A variance is not below `least`, whatever its bound says.
Real inverse_deviation(const Real& variance, double least, double epsilon) {
  const Real total = variance + epsilon;
  if (!std::isfinite(total.value()) || total.bound() <= total.value() / 2) return rsqrt(total);
  const double lowest = std::max(total.value() - total.bound(), least + epsilon / 2);
  if (std::isinf(total.bound()) || lowest <= arithmetic.underflow) return Real::undecided();
  const double value = 1 / std::sqrt(total.value());
  const Real highest = rsqrt(Real::within(lowest, 0));
  return Real::within(value, std::max(value, highest.value() + highest.bound() - value));
}

Statistics about_the_mean(std::span<const Real> group, double epsilon) {
  const auto count = static_cast<int64_t>(group.size());
  Real sum;
  for (const Real& x : group) sum += x;
  const Real centre = mean(sum, count);
  Real squares;
  for (const Real& x : group) squares += (x - centre) * (x - centre);
  const Real variance = mean(squares, count);

  // Merging partial statistics squares a mean, and multiplies by counts before it divides.
  const double square = centre.value() * centre.value();
  const double widest = 4 * (square + squares.value() * static_cast<double>(count));
  if (count == 0 || widest > std::max(arithmetic.largest, format_of(DType::f32).largest))
    return {count == 0 ? Real::undecided() : centre, Real::undecided(), Real::undecided()};
  // A running mean turns an infinity into NaN.
  const Real reported = std::isinf(centre.value()) ? Real::undecided() : centre;
  // The mean of squares less the square of the mean is sound in double, but can fall below 0.
  const double least = -0x1p-52 * static_cast<double>(count) * square;
  return {reported, variance, inverse_deviation(variance, least, epsilon)};
}

Statistics about_zero(std::span<const Real> group, double epsilon) {
  Real squares;
  for (const Real& x : group) squares += product_term(x, x);
  // A running mean rounds at every step. Past this count it may be off by a quarter whatever the
  // data, so no right kernel keeps one, and zeros cost nothing.
  const auto count = static_cast<double>(group.size());
  const bool may_keep_running = count * arithmetic.roundoff < 0.25;
  const Real variance = may_keep_running
                            ? mean(squares, std::ssize(group))
                            : squares / count + Real::within(0, count * arithmetic.underflow);
  return {0, variance, inverse_deviation(variance, 0, epsilon)};
}

double finite_size(const Real& x) { return std::isfinite(x.value()) ? std::fabs(x.value()) : 0; }

// A kernel may multiply in any order, and may fold everything into `x * a + b`.
Real normalize(const Real& x, const Statistics& of, const Real& scale, const Real& bias) {
  const double inverse = of.inverse_deviation.value();
  if (std::isnan(inverse)) return of.inverse_deviation;
  const double operands = finite_size(x) + finite_size(of.mean);
  const double widest =
      std::max(operands, 1.0) * std::max(inverse, 1.0) * std::max(std::fabs(scale.value()), 1.0);
  if (widest > arithmetic.largest) return Real::undecided();

  const Real centred = difference_of_scaled(x, of.mean);
  const Real scaled = stored(stored(centred * stored(of.inverse_deviation)) * scale);
  if (!std::isfinite(scaled.value())) {
    const bool may_meet_zero = !(inverse * std::fabs(scale.value()) > arithmetic.underflow);
    return may_meet_zero && inverse != 0 ? Real::undecided() : scaled + bias;
  }
  // The bias is rounded once more where it is folded.
  const double folding =
      arithmetic.underflow * (operands + inverse) + arithmetic.roundoff * std::fabs(bias.value());
  return after_several_steps(scaled + bias + Real::within(0, folding));
}

void draw_epsilon(Choices& choose, Draft& draft) {
  draft.attr("epsilon", double{choose.one_of({1e-5F, 1e-5F, 1e-6F, 1e-3F, 0.5F, 1e-12F})});
}

// Squares of larger values overflow.
Domain domain(const Case& /*c*/, int /*input*/) { return {.decidable = RealRange{-1e7, 1e7}}; }

Validity check_epsilon(const Case& c) {
  const double epsilon = c.real_attr("epsilon");
  return epsilon >= 0 && std::isfinite(epsilon)
             ? Validity()
             : out_of_contract("epsilon is negative or not finite");
}

std::optional<DType> stash_type_of(const Case& c) {
  const std::optional<DType> dtype = dtype_of_onnx_number(c.attr("stash_type"));
  return dtype && is_float(*dtype) ? dtype : std::nullopt;
}

Validity check_attributes(const Case& c) {
  return stash_type_of(c) ? check_epsilon(c) : out_of_contract("stash_type is not a float type");
}

void allow_types(const Case& c) {
  for (const std::optional<Tensor>& input : c.inputs) {
    if (input) allow_rounding_to(input->dtype);
  }
  if (c.has_attr("stash_type")) allow_computing_in(*stash_type_of(c));
}

void draw_stash_type(Choices& choose, Draft& draft, DType other) {
  if (choose.chance(draft.dtype == other ? 50 : 3)) draft.attr("stash_type", onnx_number_of(other));
}

// LayerNormalization and RMSNormalization.

// Returns the shape of a scale or bias.
Shape draw_rows(Choices& choose, Draft& draft) {
  const Shape shape = choose.shape({.min_rank = 1});
  const int64_t axis = choose.chance(40) ? choose.axis(shape.rank()) : -1;
  draft.attr("axis", axis);
  draw_epsilon(choose, draft);
  draft.input(shape);
  const Shape row = shape.from(static_cast<int>(wrap(axis, shape.rank())));
  return choose.chance(20) ? choose.broadcast_from(choose.chance(50) ? shape : row) : row;
}

Inferred infer_rows(const Case& c) {
  const Tensor& x = c.input(0);
  if (!normalize_axis(c.attr("axis"), x.rank())) return invalid("the axis is out of range");
  for (std::size_t input = 1; input < c.inputs.size(); ++input) {
    if (c.has_input(input) && !broadcasts_to(c.input(input).shape, x.shape))
      return invalid("the scale or bias does not broadcast to x");
  }
  return {TensorType{c.input(1).dtype, x.shape}, check_attributes(c)};
}

Inferred infer_layer(const Case& c) {
  Inferred inferred = infer_rows(c);
  if (inferred.validity.is_invalid()) return inferred;
  const DType stash = stash_type_of(c).value_or(DType::f32);
  if (stash != DType::f32 && stash != DType::bf16)
    inferred.validity = out_of_contract("stash_type is neither f32 nor bf16");
  const Shape& shape = c.input(0).shape;
  const Shape kept = shape.slice(0, axis_of(c)) + Shape::filled(shape.rank() - axis_of(c), 1);
  inferred.outputs.insert(inferred.outputs.end(), 2, {stash, kept});
  return inferred;
}

using Measure = Statistics (*)(std::span<const Real>, double epsilon);

// Of each of the `count` equal runs that x is made of.
Buffer<Statistics> measure_runs(const Case& c, const Values<Real>& x, int64_t count,
                                Measure measure) {
  Buffer<Statistics> runs(count);
  const int64_t length = count == 0 ? 0 : x.shape().elements() / count;
  for (int64_t run = 0; run < count; ++run)
    runs[run] = measure(x.run(run * length, length), c.real_attr("epsilon"));
  return runs;
}

Expected normalize_rows(const Case& c, OutputTypes out, Measure measure) {
  allow_types(c);
  const Tensor no_bias = Tensor::zeros(c.input(1).dtype, {});
  const Values<Real> x(c.input(0));
  const Values<Real> scale(c.input(1), x.rank());
  const Values<Real> bias(c.has_input(2) ? c.input(2) : no_bias, x.rank());
  const Shape outer = x.shape().slice(0, axis_of(c));
  const Buffer<Statistics> rows = measure_runs(c, x, outer.elements(), measure);
  const Strides to_row = dense_strides(outer);

  Expected y = tabulate(out[0], [&](const Index& at) {
    return normalize(x[at], rows[offset_of(at, to_row)], scale[at], bias[at]);
  });
  if (out.size() == 1) return y;
  return std::move(y) + tabulate_flat(out[1], [&](int64_t row) { return rows[row].mean; }) +
         tabulate_flat(out[2], [&](int64_t row) { return rows[row].inverse_deviation; });
}

// GroupNormalization and BatchNormalization.

int64_t channels_of(const Tensor& x) { return x.rank() < 2 ? 1 : x.dim(1); }

// As [instance, channel, place].
Shape channel_view(const Tensor& x) {
  return {x.dim(0), channels_of(x), x.rank() < 2 ? 1 : x.shape.from(2).elements()};
}

Validity check_channels(const Case& c) {
  for (std::size_t input = 1; input < c.inputs.size(); ++input) {
    if (c.input(input).shape != Shape{channels_of(c.input(0))})
      return invalid("an input does not have one value for each channel");
  }
  return {};
}

void draw_group(Choices& choose, Draft& draft) {
  const int places = choose.weighted({10, 35, 45, 10});
  choose.plan_dims(places + 3);
  const int64_t instances = choose.dim();
  const int64_t groups = choose.dim({.min = 1});
  const int64_t channels = groups * choose.dim();
  draft.attr("num_groups", draft.may_be_invalid && choose.chance(20) ? 0 : groups);
  draw_epsilon(choose, draft);
  draw_stash_type(choose, draft, DType::f64);
  draft.input(Shape{instances, channels} + choose.dims(places));
  draft.input({channels});
  draft.input({channels});
}

Inferred infer_group(const Case& c) {
  const Tensor& x = c.input(0);
  if (x.rank() < 2) return invalid("the rank is below 2");
  if (c.attr("num_groups") < 1 || x.dim(1) % c.attr("num_groups") != 0)
    return invalid("num_groups does not divide the channels");
  if (const Validity validity = check_channels(c); validity.is_invalid()) return validity;
  return {x, check_attributes(c)};
}

Expected normalize_groups(const Case& c, OutputTypes out) {
  if (c.input(0).size() == 0) return c.input(0);
  allow_types(c);
  const Values<Real> x(c.input(0));
  const Values<Real> scale(c.input(1));
  const Values<Real> bias(c.input(2));
  const Buffer<Statistics> groups =
      measure_runs(c, x, x.dim(0) * c.attr("num_groups"), about_the_mean);
  const int64_t group_size = c.input(0).size() / static_cast<int64_t>(groups.size());
  const int64_t places = channel_view(c.input(0))[2];
  return tabulate_flat(out[0], [&](int64_t at) {
    const int64_t channel = at / places % x.dim(1);
    return normalize(x[at], groups[at / group_size], scale[channel], bias[channel]);
  });
}

void draw_batch(Choices& choose, Draft& draft) {
  const Shape shape = choose.shape({.min_rank = choose.chance(10) ? 1 : 2, .max_rank = 5});
  draw_epsilon(choose, draft);
  draft.attr("training_mode", int64_t{choose.chance(30)});
  draft.attr("momentum", double{choose.one_of({0.9F, 0.5F, 0.0F, 1.0F})});
  draft.input(shape);
  const bool has_one_type = !choose.chance(20);
  const Shape each_channel = {shape.rank() < 2 ? 1 : shape[1]};
  for (int input = 1; input < 5; ++input)
    has_one_type ? draft.input(each_channel, draft.dtype) : draft.input(each_channel);
}

Inferred infer_batch(const Case& c) {
  if (c.input(0).rank() == 0) return invalid("x is a scalar");
  if (const Validity validity = check_channels(c); validity.is_invalid()) return validity;
  Buffer<TensorType> outputs = {c.input(0)};
  if (c.attr("training_mode") != 0) outputs.insert(outputs.end(), 2, c.input(3));
  return {outputs, check_epsilon(c) & check_flags(c, {"training_mode"})};
}

Statistics of_channel(const Values<Real>& x, const Shape& view, int64_t channel, double epsilon) {
  Buffer<Real> gathered;
  for (int64_t instance = 0; instance < view[0]; ++instance) {
    const std::span<const Real> run = x.run((instance * view[1] + channel) * view[2], view[2]);
    gathered.insert(gathered.end(), run.begin(), run.end());
  }
  return about_the_mean(gathered, epsilon);
}

Expected normalize_batch(const Case& c, OutputTypes out) {
  allow_types(c);
  const bool is_training = c.attr("training_mode") != 0;
  // With the statistics given, all of the operator is a scale and shift, which may be rounded.
  for (std::size_t input = 0; input < c.inputs.size() && !is_training; ++input)
    allow_computing_in(c.input(input).dtype);
  const Values<Real> x(c.input(0));
  const Values<Real> scale(c.input(1));
  const Values<Real> bias(c.input(2));
  const Values<Real> means(c.input(3));
  const Values<Real> variances(c.input(4));
  const double epsilon = c.real_attr("epsilon");
  const Shape view = channel_view(c.input(0));

  Buffer<Statistics> channels(view[1]);
  for (int64_t channel = 0; channel < view[1]; ++channel) {
    channels[channel] = is_training ? of_channel(x, view, channel, epsilon)
                                    : Statistics{means[channel], variances[channel],
                                                 rsqrt(variances[channel] + epsilon)};
  }
  Expected y = tabulate_flat(out[0], [&](int64_t at) {
    const int64_t channel = at / view[2] % view[1];
    return normalize(x[at], channels[channel], scale[channel], bias[channel]);
  });
  if (!is_training) return y;

  const Real momentum = stored(c.real_attr("momentum"));
  const auto blend = [&](const Real& running, const Real& current) {
    // Or running + (current - running) * (1 - momentum).
    const Real moved = stored(stored(stored(current) - running) * stored(1 - momentum));
    const Real mixed = stored(running * momentum) + stored(stored(current) * stored(1 - momentum));
    if (!std::isfinite(moved.value())) return Real::undecided();
    return Real::within(mixed.value(), std::max(mixed.bound(), (running + moved).bound()));
  };
  return std::move(y) +
         tabulate_flat(out[1], [&](int64_t at) { return blend(means[at], channels[at].mean); }) +
         tabulate_flat(out[2],
                       [&](int64_t at) { return blend(variances[at], channels[at].variance); });
}

const AttributeDefinition epsilon_attribute = real_attribute("epsilon", 1e-5F);
const AttributeDefinition stash_attribute = dtype_attribute("stash_type", DType::f32);

const bool layer_registered = register_operator({
    .name = "LayerNormalization",
    .inputs = {{"x", float_types},
               {"scale", float_types},
               {.name = "bias", .dtypes = float_types, .optional = true}},
    .attributes = {axis_attribute("axis", -1), epsilon_attribute, stash_attribute},
    .outputs = {"y", "mean", "inv_std_dev"},
    .draw =
        [](Choices& choose, Draft& draft) {
          const Shape weights = draw_rows(choose, draft);
          if (choose.chance(3)) draft.attr("stash_type", onnx_number_of(DType::bf16));
          draft.input(weights);
          if (choose.chance(70))
            draft.input(choose.chance(10) ? choose.broadcast_from(weights) : weights);
        },
    .infer = infer_layer,
    .domain = domain,
    .reference = [](const Case& c,
                    OutputTypes out) { return normalize_rows(c, out, about_the_mean); },
});

const bool rms_registered = register_operator({
    .name = "RMSNormalization",
    .inputs = {{"x", float_types}, {"scale", float_types, TypeGroup::second}},
    .attributes = {axis_attribute("axis", -1), epsilon_attribute, stash_attribute},
    .draw =
        [](Choices& choose, Draft& draft) {
          draft.input_of_like_type(draw_rows(choose, draft), choose);
          draw_stash_type(choose, draft, DType::f64);
        },
    .infer = infer_rows,
    .domain = domain,
    .reference = [](const Case& c, OutputTypes out) { return normalize_rows(c, out, about_zero); },
});

const bool group_registered = register_operator({
    .name = "GroupNormalization",
    .inputs = {{"x", float_types}, {"scale", float_types}, {"bias", float_types}},
    .attributes = {required({"num_groups"}), epsilon_attribute, stash_attribute},
    .draw = draw_group,
    .infer = infer_group,
    .domain = domain,
    .reference = normalize_groups,
});

const bool batch_registered = register_operator({
    .name = "BatchNormalization",
    .inputs = {{"x", float_types},
               {"scale", float_types, TypeGroup::second},
               {"bias", float_types, TypeGroup::second},
               {"input_mean", float_types, TypeGroup::third},
               {"input_var", float_types, TypeGroup::third}},
    .attributes = {epsilon_attribute, real_attribute("momentum", 0.9F),
                   integer_attribute("training_mode", 0)},
    .outputs = {"y", "running_mean", "running_var"},
    .draw = draw_batch,
    .infer = infer_batch,
    .domain =
        [](const Case& c, int input) {
          Domain values = domain(c, input);
          values.mostly_positive = input == 4;
          if (input == 1) values.decidable = RealRange{-16, 16};
          return values;
        },
    .reference = normalize_batch,
});

}  // namespace
}  // namespace shapefuzz

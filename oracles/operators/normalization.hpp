// Provides what ONNX's normalisations share: y = (x - mean) / sqrt(variance + epsilon) * scale +
// bias. They differ in the elements that the mean and variance are taken over. ONNX's attribute
// `stash_type` names the float type in which a kernel may compute those statistics.
#pragma once

#include "oracles/numbers/statistics.hpp"
#include "oracles/reference.hpp"

namespace shapefuzz {

template <class T>
struct Statistics {
  T mean;
  T variance;
  T inverse_deviation;
};

// Returns the mean, the variance and 1 / sqrt(variance + epsilon) of a group. All three are
// undecided for an empty group.
template <class T>
Statistics<T> statistics_of(std::span<const T> group, double epsilon) {
  const int64_t count = std::ssize(group);
  if (count == 0) return {T::undecided(), T::undecided(), T::undecided()};
  const T centre = mean(sum_of(group), count);
  T squares;
  for (const T& x : group) squares += (x - centre) * (x - centre);
  if (merging_may_overflow(centre, squares, count)) return {centre, T::undecided(), T::undecided()};
  const T variance = mean(squares, count);
  // A running mean turns an infinity into NaN, so an infinite mean is open.
  return {undecided_if(std::isinf(centre.value()), centre), variance,
          inverse_deviation(variance, epsilon, centre, count)};
}

// Returns the statistics of RMSNormalization, which takes the mean to be 0.
template <class T>
Statistics<T> statistics_about_zero(std::span<const T> row, double epsilon) {
  const T variance = mean_square(sum_of_squares(row), std::ssize(row));
  return {0, variance, inverse_deviation(variance, epsilon, 0, std::ssize(row))};
}

template <class T>
T normalize(const T& x, const Statistics<T>& of, const T& scale, const T& bias) {
  // A backward pass may read a mean that was saved in the tensors' type.
  const T centred = difference_of_scaled(x, Tape::is_recording() ? stored(of.mean) : of.mean);
  const T scaled = stored(stored(centred * stored(of.inverse_deviation)) * scale);
  return add_folded_bias(scaled, bias, {x, of.mean, of.inverse_deviation, scale});
}

// Cuts x into `count` equal runs of consecutive elements, and returns `measure(run, epsilon)` for
// each.
template <class T, class Measure>
Buffer<Statistics<T>> measure_runs(const Case& c, const Values<T>& x, int64_t count,
                                   const Measure& measure) {
  const double epsilon = c.real_attr("epsilon");
  const int64_t length = count == 0 ? 0 : x.size() / count;
  Buffer<Statistics<T>> runs(count);
  for (int64_t run = 0; run < count; ++run)
    runs[run] = measure(x.along({run * length, 1, length}), epsilon);
  return runs;
}

inline AttributeDefinition epsilon_attribute() { return real_attribute("epsilon", 1e-5F); }
inline AttributeDefinition stash_attribute() { return dtype_attribute("stash_type", DType::f32); }

void draw_epsilon(Choices& choose, Draft& draft);
// Sometimes sets `stash_type` to f64, mostly for f64 tensors.
void draw_stash_type(Choices& choose, Draft& draft);

// Returns the type that `stash_type` names, or nothing if that is not a float type.
std::optional<DType> stash_type_of(const Case& c);
Validity check_epsilon(const Case& c);
Validity check_epsilon_and_stash_type(const Case& c);

Domain normalization_domain(const Case& c, int input);

// Allows a kernel to round to the type of any input, and to compute in `stash_type`.
Arithmetic normalization_arithmetic(const Case& c, Arithmetic usual);

// LayerNormalization and RMSNormalization work on rows, which are the axes from `axis` on.

// Draws the attributes and x, and returns a shape for the scale or the bias.
Shape draw_rows(Choices& choose, Draft& draft);
Inferred infer_rows(const Case& c);

inline int64_t row_count(const Case& c) { return c.input(0).shape.slice(0, axis_of(c)).elements(); }

// Normalises each row of x by its entry of `rows`. `in` holds x, the scale and perhaps the bias.
template <class T>
Values<T> normalize_rows(const Case& c, const Inputs<T>& in, const Buffer<Statistics<T>>& rows) {
  const Strides to_row = dense_strides(in[0].shape().slice(0, axis_of(c)));
  const Values<T> scale = in[1].cached();
  const Values<T> bias = in[2].cached();
  return compute(in[0].shape(), [&](const Index& at) {
    return normalize(in[0][at], rows[offset_of(at, to_row)], scale[at], bias[at]);
  });
}

// GroupNormalization and BatchNormalization have a scale and a bias for each channel.

// Returns the shape of x as [instance, channel, place], where a place is one position in the
// spatial dims. For example, [2, 3, 4, 5] gives [2, 3, 20].
Shape channel_view(const Tensor& x);
// Checks that each input after x has one value for each channel.
Validity check_channels(const Case& c);

}  // namespace shapefuzz

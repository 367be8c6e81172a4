// ONNX Resize: each output index maps to a coordinate in x, and takes the nearest element, or a
// linear or cubic mix of the elements around it. The axes are resized one after another. Kernels
// work out coordinates in f32 whatever the tensors' type, and the bounds allow for that.

#include "oracles/operators/resize_cases.hpp"
#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

constexpr double f32_roundoff = format_of(DType::f32).unit_roundoff;

// Returns the coordinate in x of an output index.
Estimate coordinate_of(const Case& c, const Stretch& axis, int64_t index) {
  const Name mode = c.text_attr("coordinate_transformation_mode");
  const auto at = static_cast<double>(index);
  const auto last = static_cast<double>(axis.from - 1);
  const auto steps = static_cast<double>(axis.to - 1);
  // A coordinate takes up to four roundings, and none if its scale is a power of two.
  const auto with_error = [](double value, double scale, double size) {
    const bool is_exact = scale == std::exp2(std::logb(scale)) && size < 0x1p20;
    return Estimate{value, is_exact ? 0 : 4 * f32_roundoff * size};
  };
  if (mode == "tf_crop_and_resize") {
    const double share = axis.start + (axis.end - axis.start) * (steps > 0 ? at / steps : 0.5);
    const double size = (std::fabs(axis.start) + std::fabs(axis.end)) * last;
    return {share * last, 4 * f32_roundoff * size};
  }
  if (steps == 0 && (mode == "align_corners" || mode == "pytorch_half_pixel")) return {0, 0};
  if (mode == "align_corners")
    return with_error(at * last / steps, last / steps, at * last / steps);
  if (mode == "asymmetric") return with_error(at / axis.scale, axis.scale, at / axis.scale);
  const double centre = (at + 0.5) / axis.scale;
  if (mode != "half_pixel_symmetric") return with_error(centre - 0.5, axis.scale, centre + 0.5);
  const double shift = (last + 1 - (steps + 1) / axis.scale) / 2;
  return {shift + centre - 0.5, 4 * f32_roundoff * (centre + last + 1)};
}

int64_t nearest_index(Name mode, double coordinate, int64_t length) {
  const double whole = mode == "floor"               ? std::floor(coordinate)
                       : mode == "ceil"              ? std::ceil(coordinate)
                       : mode == "round_prefer_ceil" ? std::floor(coordinate + 0.5)
                                                     : std::ceil(coordinate - 0.5);
  return static_cast<int64_t>(std::clamp(whole, 0.0, static_cast<double>(length - 1)));
}

// Returns the weight of an element at this distance from the coordinate.
double filter(const Case& c, double distance) {
  if (c.text_attr("mode") == "linear") return std::max(1 - distance, 0.0);
  const double a = c.real_attr("cubic_coeff_a");
  if (distance <= 1) return ((a + 2) * distance - (a + 3)) * distance * distance + 1;
  return distance < 2 ? a * (((distance - 5) * distance + 8) * distance - 4) : 0;
}

template <class T>
struct Tap {
  int64_t index;
  T weight;
};

// Returns the elements that are mixed at a coordinate. One beyond the edge repeats the edge.
template <class T>
Buffer<Tap<T>> taps_at(const Case& c, const Stretch& axis, Estimate coordinate) {
  const bool is_linear = c.text_attr("mode") == "linear";
  const bool excludes_outside = c.attr("exclude_outside") != 0;
  // Antialiasing widens the filter when an axis shrinks.
  const double narrowing = c.attr("antialias") != 0 ? std::min(axis.scale, 1.0) : 1;
  const double reach = (is_linear ? 1 : 2) / narrowing + coordinate.bound;
  // A cubic is steeper than a line, and its terms cancel from as much as 24 times `a`.
  const double growth = is_linear ? 1 : 2 + std::fabs(c.real_attr("cubic_coeff_a"));
  const double error = growth * (coordinate.bound + (is_linear ? 4 : 24) * f32_roundoff);
  Buffer<Tap<T>> taps;
  T sum;
  const auto last = static_cast<int64_t>(std::floor(coordinate.value + reach));
  for (auto index = static_cast<int64_t>(std::ceil(coordinate.value - reach)); index <= last;
       ++index) {
    if (excludes_outside && (index < 0 || index >= axis.from)) continue;
    const double distance = std::fabs(static_cast<double>(index) - coordinate.value) * narrowing;
    taps.push_back(
        {std::clamp<int64_t>(index, 0, axis.from - 1), T::within(filter(c, distance), error)});
    sum += taps.back().weight;
  }
  for (Tap<T>& tap : taps)
    tap.weight = stored(excludes_outside || narrowing < 1 ? tap.weight / sum : tap.weight);
  return taps;
}

template <class T>
Values<T> resize_axis(const Case& c, const Values<T>& x, int axis, const Stretch& stretch) {
  const bool is_nearest = c.text_attr("mode") == "nearest";
  const Name rounding = c.text_attr("nearest_mode");
  Values<T> y(x.shape().with(axis, stretch.to));
  const int64_t inner = x.shape().from(axis + 1).elements();
  for (int64_t index = 0; index < stretch.to; ++index) {
    Estimate at = coordinate_of(c, stretch, index);
    // A coordinate far outside x is replaced later, and must not make a long list of taps.
    at.value = std::clamp(at.value, -1.0, static_cast<double>(stretch.from));
    at.bound = std::min(at.bound, static_cast<double>(stretch.from));
    const Buffer<Tap<T>> taps = is_nearest ? Buffer<Tap<T>>() : taps_at<T>(c, stretch, at);
    const int64_t usual = nearest_index(rounding, at.value, stretch.from);
    const int64_t below = nearest_index(rounding, at.value - at.bound, stretch.from);
    const int64_t other =
        below != usual ? below : nearest_index(rounding, at.value + at.bound, stretch.from);
    for_each_line(x.shape(), axis, [&](const Line& line) {
      T value = !is_nearest      ? T()
                : other == usual ? x[line[usual]]
                                 : either(x[line[usual]], x[line[other]]);
      for (const Tap<T>& tap : taps) value += tap.weight * x[line[tap.index]];
      const int64_t outer = line.first / (inner * stretch.from);
      y.set((outer * stretch.to + index) * inner + line.first % inner,
            is_nearest ? value : after_several_steps(stored(value)));
    });
  }
  return y;
}

// Puts `extrapolation_value` wherever a coordinate of a cropped axis lies outside x.
template <class T>
void extrapolate(const Case& c, int axis, const Stretch& stretch, Values<T>& y) {
  const T outside = stored(T::input(c.real_attr("extrapolation_value")));
  for_each_line(y.shape(), axis, [&](const Line& line) {
    for (int64_t index = 0; index < line.length; ++index) {
      const auto [at, bound] = coordinate_of(c, stretch, index);
      const double margin = std::min(at, static_cast<double>(stretch.from - 1) - at);
      y.set(line[index], select_by_sign(T::within(margin, bound), outside, y[line[index]]));
    }
  });
}

const auto formula = on_floats([]<class T>(const Case& c, const Inputs<T>& in, OutputTypes out) {
  if (out[0].shape.elements() == 0) return Values<T>(out[0].shape);
  const Buffer<Stretch> axes = stretches_of(c).axes;
  Values<T> y = in[0].copy();
  // A kernel may multiply an element by a weight of 0, or subtract two neighbours. So one that is
  // not finite, or is near overflow, may spoil others even along an axis that keeps its size.
  const auto may_spread = [](const T& x) { return !is_surely_finite(x * 4); };
  if (c.text_attr("mode") != "nearest" && std::ranges::any_of(y.numbers(), may_spread))
    return compute_flat(out[0].shape, [](int64_t) { return T::undecided(); });
  const auto changes = [](const Stretch& axis) {
    return axis.scale != 1 || axis.start != 0 || axis.end != 1;
  };
  // Axes that shrink go first, so that no step is larger than both x and y.
  for (const bool shrinks : {true, false}) {
    for (int axis = 0; axis < y.rank(); ++axis) {
      if (changes(axes[axis]) && (axes[axis].scale < 1) == shrinks)
        y = resize_axis(c, y, axis, axes[axis]);
    }
  }
  for (int axis = 0; axis < y.rank(); ++axis) {
    if (axes[axis].start != 0 || axes[axis].end != 1) extrapolate(c, axis, axes[axis], y);
  }
  return y;
});

Operator resize() {
  Operator op = resize_operator();
  op.formula = formula;
  return op;
}

const bool registered = register_operator(resize());

}  // namespace
}  // namespace shapefuzz

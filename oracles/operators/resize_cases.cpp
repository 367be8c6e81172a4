// Draws and checks the scales, sizes and attributes of Resize.

#include "oracles/operators/resize_cases.hpp"

#include "oracles/reference.hpp"

namespace shapefuzz {
namespace {

enum Input : std::uint8_t { data, roi, scales, sizes };

bool crops(const Case& c) {
  return c.text_attr("coordinate_transformation_mode") == "tf_crop_and_resize";
}

// Exporters give an empty tensor for an input that they do not use.
bool is_given(const Case& c, Input input) {
  return c.has_input(input) && c.input(input).size() > 0;
}

Tensor real_list(const Buffer<double>& values) {
  Tensor list = Tensor::unset(DType::f32, {std::ssize(values)});
  for (int64_t at = 0; at < list.size(); ++at) list.set_real(at, values[at]);
  return list;
}

void draw_modes(Choices& choose, Draft& draft) {
  const auto mode = choose.one_of<Name>({"nearest", "linear", "linear", "cubic"});
  draft.attr("mode", mode);
  draft.attr("coordinate_transformation_mode",
             choose.one_of<Name>({"half_pixel", "half_pixel", "asymmetric", "align_corners",
                                  "pytorch_half_pixel", "half_pixel_symmetric"}));
  draft.attr("nearest_mode",
             choose.one_of<Name>({"round_prefer_floor", "floor", "round_prefer_ceil", "ceil"}));
  if (mode != "nearest") draft.attr("antialias", int64_t{choose.chance(15)});
  if (mode != "cubic") return;
  draft.attr("cubic_coeff_a", choose.one_of({-0.75, -0.5}));
  draft.attr("exclude_outside", int64_t{choose.chance(25)});
}

// Only the spatial axes are resized, which is all that most kernels do.
void draw(Choices& choose, Draft& draft) {
  draw_modes(choose, draft);
  const int places = 1 + choose.weighted({25, 70, 5});
  choose.plan_dims(places + 3);
  Shape shape = {choose.dim({.max = 4}), choose.dim()};
  Shape resized = shape;
  Buffer<double> factors = {1, 1};
  for (int axis = 0; axis < places; ++axis) {
    shape.push_back(choose.dim({.min = 1}));
    factors.push_back(shape.back() < 4 ? choose.one_of({2.0, 1.0, 3.0, 1.5})
                                       : choose.one_of({2.0, 1.0, 0.5, 3.0, 1.5, 0.75, 0.25}));
    resized.push_back(choose.integer(1, 2 * shape.back() + 1));
  }
  draft.input(shape);
  draft.leave_out();
  const bool is_by_scales = draft.is_named("scales") == draft.is_named("sizes")
                                ? choose.chance(40)
                                : draft.is_named("scales");
  if (is_by_scales) return draft.parameter(real_list(factors));
  draft.leave_out();
  draft.parameter(Tensor::list(resized));
}

// Returns the axes that `roi`, `scales` and `sizes` list, or nothing if `axes` is invalid.
std::optional<Shape> listed_axes(const Case& c) {
  const int rank = c.input(data).rank();
  if (!c.has_attr("axes")) return Shape::of(first_axes(rank));
  Shape axes;
  for (const int64_t given : c.list_attr("axes")) {
    const std::optional<int> axis = normalize_axis(given, rank);
    if (!axis || std::ranges::count(axes, *axis) > 0) return std::nullopt;
    axes.push_back(*axis);
  }
  return axes;
}

Validity apply_scales(const Case& c, const Shape& axes, Buffer<Stretch>& all) {
  Validity validity = crops(c) ? out_of_contract("a region is resized by scales") : Validity();
  for (int i = 0; i < axes.rank(); ++i) {
    Stretch& stretch = all[axes[i]];
    stretch.scale = c.input(scales).real(i);
    if (!(stretch.scale > 0 && stretch.scale <= max_elements))
      return invalid("a scale is not positive, or is too large");
    const double length = static_cast<double>(stretch.from) * stretch.scale;
    stretch.to = static_cast<int64_t>(length);
    if (std::floor(round_to(DType::f32, length)) != std::floor(length))
      validity = out_of_contract("the output's size depends on rounding");
  }
  return validity;
}

Validity apply_sizes(const Case& c, const Shape& axes, Buffer<Stretch>& all) {
  const Name policy = c.text_attr("keep_aspect_ratio_policy");
  double shared = policy == "not_larger" ? INFINITY : 0;
  for (int i = 0; i < axes.rank(); ++i) {
    Stretch& stretch = all[axes[i]];
    stretch.to = c.input(sizes).integer(i);
    if (stretch.to < 0 || stretch.to > max_elements)
      return invalid("a size is negative, or is too large");
    if (stretch.from == 0 && stretch.to > 0) return invalid("an empty axis is resized");
    if (stretch.from > 0)
      stretch.scale = static_cast<double>(stretch.to) / static_cast<double>(stretch.from);
    shared =
        policy == "not_larger" ? std::min(shared, stretch.scale) : std::max(shared, stretch.scale);
  }
  for (int i = 0; policy != "stretch" && i < axes.rank(); ++i) {
    Stretch& stretch = all[axes[i]];
    stretch.scale = shared;
    stretch.to = std::llround(shared * static_cast<double>(stretch.from));
  }
  return {};
}

Validity apply_region(const Case& c, const Shape& axes, Buffer<Stretch>& all) {
  if (!crops(c)) return {};
  if (!c.has_input(roi) || c.input(roi).shape != Shape{int64_t{2} * axes.rank()})
    return invalid("roi does not have a start and an end for each axis");
  for (int i = 0; i < axes.rank(); ++i) {
    all[axes[i]].start = c.input(roi).real(i);
    all[axes[i]].end = c.input(roi).real(axes.rank() + i);
  }
  return c.input(roi).is_finite() ? Validity() : out_of_contract("roi is not finite");
}

Inferred infer(const Case& c) {
  const Stretches stretches = stretches_of(c);
  if (stretches.validity.is_invalid()) return stretches.validity;
  TensorType y{c.input(data).dtype};
  for (const Stretch& stretch : stretches.axes) y.shape.push_back(stretch.to);
  return {y, stretches.validity & check_flags(c, {"antialias", "exclude_outside"})};
}

InputDefinition reals(Name name) {
  return {name, {DType::f32}, TypeGroup::own, true, false, Parameter::reals};
}

}  // namespace

Stretches stretches_of(const Case& c) {
  const std::optional<Shape> axes = listed_axes(c);
  if (!axes) return {invalid("an axis is out of range, or is repeated")};
  if (is_given(c, scales) == is_given(c, sizes))
    return {invalid("there is not just one of scales and sizes")};
  const Input given = is_given(c, scales) ? scales : sizes;
  if (c.input(given).shape != Shape{axes->rank()})
    return {invalid("there is not one scale or size for each axis")};
  Buffer<Stretch> all;
  for (const int64_t length : c.input(data).shape) all.push_back({length, length});
  const Validity validity =
      (given == scales ? apply_scales(c, *axes, all) : apply_sizes(c, *axes, all)) &
      apply_region(c, *axes, all);
  return {validity, validity.is_invalid() ? Buffer<Stretch>() : std::move(all)};
}

Operator resize_operator() {
  return {
      .name = "Resize",
      .inputs = {{"x", float_types}, reals("roi"), reals("scales"), integer_list("sizes", true)},
      .attributes = {word_attribute("mode", {"nearest", "linear", "cubic"}),
                     word_attribute("coordinate_transformation_mode",
                                    {"half_pixel", "half_pixel_symmetric", "pytorch_half_pixel",
                                     "align_corners", "asymmetric", "tf_crop_and_resize"}),
                     word_attribute("nearest_mode",
                                    {"round_prefer_floor", "round_prefer_ceil", "floor", "ceil"}),
                     real_attribute("cubic_coeff_a", -0.75F),
                     integer_attribute("exclude_outside", 0), integer_attribute("antialias", 0),
                     real_attribute("extrapolation_value", 0),
                     word_attribute("keep_aspect_ratio_policy",
                                    {"stretch", "not_larger", "not_smaller"}),
                     list_attribute("axes")},
      .draw = draw,
      .infer = infer,
      .domain = [](const Case&, int) { return Domain{.decidable = RealRange{-1e4, 1e4}}; },
      .steps_per_output = [](const Case&) { return int64_t{16}; },
  };
}

}  // namespace shapefuzz

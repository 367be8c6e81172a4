// Draws and checks the attributes and shapes that the normalisations share.

#include "oracles/operators/normalization.hpp"

namespace shapefuzz {
namespace {

int64_t channels_of(const Tensor& x) { return x.rank() < 2 ? 1 : x.dim(1); }

}  // namespace

void draw_epsilon(Choices& choose, Draft& draft) {
  draft.attr("epsilon", double{choose.one_of({1e-5F, 1e-5F, 1e-6F, 1e-3F, 0.5F, 1e-12F})});
}

void draw_stash_type(Choices& choose, Draft& draft) {
  if (choose.chance(draft.dtype == DType::f64 ? 50 : 3))
    draft.attr("stash_type", onnx_number_of(DType::f64));
}

std::optional<DType> stash_type_of(const Case& c) {
  const std::optional<DType> dtype = dtype_of_onnx_number(c.attr("stash_type"));
  return dtype && is_float(*dtype) ? dtype : std::nullopt;
}

Validity check_epsilon(const Case& c) {
  const double epsilon = c.real_attr("epsilon");
  return epsilon >= 0 && std::isfinite(epsilon)
             ? Validity()
             : out_of_contract("epsilon is negative or not finite");
}

Validity check_epsilon_and_stash_type(const Case& c) {
  return stash_type_of(c) ? check_epsilon(c) : out_of_contract("stash_type is not a float type");
}

// With larger values, the products that merging takes of squares and counts may overflow.
Domain normalization_domain(const Case& /*c*/, int /*input*/) {
  return {.decidable = RealRange{-1e7, 1e7}};
}

Arithmetic normalization_arithmetic(const Case& c, Arithmetic usual) {
  for (const std::optional<Tensor>& input : c.inputs) {
    if (input) usual = also_rounding_to(usual, input->dtype);
  }
  return c.has_attr("stash_type") ? also_computing_in(usual, *stash_type_of(c)) : usual;
}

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
  return {TensorType{c.input(1).dtype, x.shape}, check_epsilon_and_stash_type(c)};
}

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

}  // namespace shapefuzz

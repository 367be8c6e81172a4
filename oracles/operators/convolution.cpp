// Draws and checks the channels, groups and bias of Conv and ConvTranspose.

#include "oracles/operators/convolution.hpp"

namespace shapefuzz {
namespace {

int64_t terms_per_output(const Case& c) {
  return c.input(0).dim(1) / c.attr("group") * kernel_of(c).elements();
}

}  // namespace

ChannelGroups draw_channels(Choices& choose, Draft& draft, const Shape& kernel) {
  const int64_t groups = choose.chance(30) ? choose.dim({.min = 1}) : 1;
  const int64_t inputs = groups > 1 && choose.chance(40) ? 1 : choose.dim();
  const int64_t outputs = choose.dim();
  draft.attr("group",
             draft.may_be_invalid && choose.chance(15) ? choose.integer(0, groups + 1) : groups);
  if (choose.chance(40)) draft.attr("kernel_shape", list_of(kernel));
  return {groups, inputs, outputs};
}

void draw_tensors(Choices& choose, Draft& draft, const ChannelGroups& channels,
                  const Shape& lengths, const Shape& weights) {
  draft.input(Shape{choose.dim({.max = 100}), channels.groups * channels.inputs} + lengths);
  draft.input(weights);
  if (choose.chance(50)) draft.input({channels.groups * channels.outputs});
}

Validity check_groups(const Case& c) {
  const Tensor& x = c.input(0);
  const Tensor& w = c.input(1);
  const int64_t groups = c.attr("group");
  if (x.rank() < 3 || w.rank() != x.rank())
    return invalid("x and w do not have one rank of 3 or more");
  if (groups < 1 || w.dim(0) % groups != 0) return invalid("group does not divide the channels");
  return {};
}

Validity check_channel_counts(const Case& c, int64_t inputs, int64_t outputs) {
  if (c.input(0).dim(1) != inputs) return invalid("x and w differ in their channels");
  if (c.has_input(2) && c.input(2).shape != Shape{outputs})
    return invalid("there is not one bias for each output channel");
  if (c.has_attr("kernel_shape") && !std::ranges::equal(c.list_attr("kernel_shape"), kernel_of(c)))
    return invalid("kernel_shape is not the shape of w");
  if (kernel_of(c).elements() == 0) return out_of_contract("the kernel is empty");
  return {};
}

std::vector<AttributeDefinition> convolution_attributes() {
  std::vector<AttributeDefinition> attributes = window_attributes();
  attributes.push_back(integer_attribute("group", 1));
  return attributes;
}

Operator convolution_operator(Name name) {
  return {
      .name = name,
      .inputs = {{"x", float_types},
                 {"w", float_types},
                 {.name = "bias", .dtypes = float_types, .optional = true}},
      .attributes = convolution_attributes(),
      .domain = [](const Case& c,
                   int) { return domain_of_products(c.input(0).dtype, terms_per_output(c)); },
      .steps_per_output = terms_per_output,
  };
}

}  // namespace shapefuzz

// Lists, operator by operator, the defaults that depend on a case's shapes.

#include "oracles/framework/implied_defaults.hpp"

#include <algorithm>

#include "oracles/framework/shape_rules.hpp"

namespace shapefuzz {
namespace {

using List = Buffer<int64_t>;

std::optional<Attribute> default_of_windows(const Case& c, std::string_view name) {
  constexpr int batch_and_channels = 2;
  if (c.input(0).rank() <= batch_and_channels) return std::nullopt;
  const std::size_t axes = c.input(0).rank() - batch_and_channels;
  if (name == "strides" || name == "dilations") return List(axes, 1);
  if (name == "output_padding") return List(axes, 0);
  // Pads may not be given together with auto_pad.
  if (name == "pads" && c.text_attr("auto_pad") == "NOTSET") return List(2 * axes, 0);
  const int weights = c.op == "QLinearConv" ? 3 : 1;
  if (name != "kernel_shape" || !c.has_input(weights) ||
      c.input(weights).rank() != c.input(0).rank())
    return std::nullopt;
  List kernel;
  for (int axis = batch_and_channels; axis < c.input(weights).rank(); ++axis)
    kernel.push_back(c.input(weights).dim(axis));
  return kernel;
}

}  // namespace

std::optional<Attribute> implied_default(const Case& c, std::string_view name) {
  if (c.has_attr("auto_pad")) return default_of_windows(c, name);
  const auto is = [&](std::string_view op, std::string_view wanted) {
    return c.op.view().starts_with(op) && name == wanted;
  };
  List all_axes = first_axes(c.input(0).rank());
  if (is("Transpose", "perm")) {
    std::ranges::reverse(all_axes);
    return all_axes;
  }
  if (is("Reduce", "axes")) return c.attr("noop_with_empty_axes") == 0 ? all_axes : List();
  if (is("Pad", "axes")) return all_axes;
  if (is("Pad", "constant_value") || is("Trilu", "k")) return int64_t{0};
  if (is("Slice", "axes")) return first_axes(c.input(1).size());
  if (is("Slice", "steps")) return List(c.input(1).size(), 1);
  return std::nullopt;
}

}  // namespace shapefuzz

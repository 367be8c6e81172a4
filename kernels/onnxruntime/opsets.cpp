#include "kernels/onnxruntime/opsets.hpp"

#include <algorithm>

namespace kernels::onnxruntime {
namespace {

using shapefuzz::DType;
using shapefuzz::TensorView;
using Type = shapefuzz::AttributeView::Type;

// A change that opset `since` made to every operator whose name starts with `op`.
struct Change {
  std::string_view op;
  int since;

  bool is_after(const Node& node) const { return node.opset < since && node.op.starts_with(op); }
};

// An attribute that was added. Older opsets behave as if it had this integer or text value.
struct NewAttribute : Change {
  std::string_view name;
  std::int64_t integer = 0;
  std::string_view text;
};

constexpr NewAttribute new_attributes[] = {
    {{"Arg", 12}, "select_last_index"},
    {{"AveragePool", 10}, "ceil_mode"},
    {{"AveragePool", 19}, "dilations", 1},
    {{"BatchNormalization", 14}, "training_mode"},
    {{"Cast", 19}, "saturate", 1},
    {{"DepthToSpace", 11}, "mode", 0, "DCR"},
    {{"GatherND", 12}, "batch_dims"},
    {{"MaxPool", 8}, "storage_order"},
    {{"MaxPool", 10}, "ceil_mode"},
    {{"MaxPool", 10}, "dilations", 1},
    {{"ReduceSum", 13}, "noop_with_empty_axes"},
    {{"ReduceL", 18}, "noop_with_empty_axes"},
    {{"ReduceM", 18}, "noop_with_empty_axes"},
    {{"ReduceProd", 18}, "noop_with_empty_axes"},
    {{"Reshape", 14}, "allowzero"},
    {{"Scatter", 16}, "reduction", 0, "none"},
    {{"TopK", 11}, "largest", 1},
    {{"TopK", 11}, "sorted", 1},
};

// An input that older opsets take as the attribute `name`.
struct NewInput : Change {
  std::size_t position;
  const char* name;
  Type type = Type::integers;
};

constexpr NewInput new_inputs[] = {
    {{"Clip", 11}, 1, "min", Type::real},
    {{"Clip", 11}, 2, "max", Type::real},
    {{"Pad", 11}, 1, "pads"},
    {{"Pad", 11}, 2, "value", Type::real},
    {{"ReduceSum", 13}, 1, "axes"},
    {{"ReduceL", 18}, 1, "axes"},
    {{"ReduceM", 18}, 1, "axes"},
    {{"ReduceProd", 18}, 1, "axes"},
    {{"Slice", 10}, 1, "starts"},
    {{"Slice", 10}, 2, "ends"},
    {{"Slice", 10}, 3, "axes"},
    {{"Split", 13}, 1, "split"},
    {{"TopK", 10}, 1, "k", Type::integer},
};

const TensorView* input_of(const Node& node, std::size_t position) {
  return position < node.inputs.size() ? node.inputs[position] : nullptr;
}

DimList integers_in(const TensorView* tensor) {
  if (tensor == nullptr) return {};
  const auto* narrow = static_cast<const std::int32_t*>(tensor->data);
  const auto* wide = static_cast<const std::int64_t*>(tensor->data);
  return tensor->dtype == DType::i32 ? DimList(narrow, narrow + tensor->elements)
                                     : DimList(wide, wide + tensor->elements);
}

bool has_negative(const DimList& values) {
  return std::ranges::any_of(values, [](std::int64_t value) { return value < 0; });
}

// Returns an attribute with no name if the node has no such attribute.
Attribute attribute_of(const Node& node, std::string_view name) {
  const auto found = std::ranges::find(node.attributes, name, &Attribute::name);
  return found == node.attributes.end() ? Attribute() : *found;
}

void erase_attribute(Node& node, std::string_view name) {
  std::erase_if(node.attributes,
                [&](const Attribute& attribute) { return attribute.name == name; });
}

bool drop(Node& node, const NewAttribute& change) {
  const Attribute value = attribute_of(node, change.name);
  erase_attribute(node, change.name);
  if (value.type == Type::integers)
    return std::ranges::count(value.integers, change.integer) == std::ssize(value.integers);
  return value.name.empty() || (value.integer == change.integer && value.text == change.text);
}

bool turn_into_attribute(Node& node, const NewInput& change) {
  const TensorView* input = input_of(node, change.position);
  if (input == nullptr) return true;
  node.inputs[change.position] = nullptr;
  if (change.type == Type::real) {
    if (input->dtype != DType::f32 || input->elements != 1) return false;
    node.attributes.push_back(
        {change.name, Type::real, 0, *static_cast<const float*>(input->data)});
    return true;
  }
  const DimList values = integers_in(input);
  // No opset says that an empty list means the same as an omitted attribute.
  if (values.empty()) return false;
  node.attributes.push_back({change.name, change.type, values.front(), 0, "", values});
  return true;
}

// Opset 11 began to count axes and indices from the back.
bool counts_from_the_back(const Node& node) {
  const std::size_t axes = node.op == "Slice" ? 3 : 1;
  const bool has_positions =
      node.op == "Slice" || node.op == "Gather" || node.op.starts_with("Reduce");
  return attribute_of(node, "axis").integer < 0 ||
         (has_positions && has_negative(integers_in(input_of(node, axes))));
}

bool has_same_shapes(const Node& node) {
  return std::ranges::all_of(node.inputs, [&](const TensorView* input) {
    return std::ranges::equal(input->shape, node.inputs[0]->shape);
  });
}

bool has_limits_in_order(const Node& node) {
  const auto limit = [&](std::size_t position) {
    const TensorView* input = input_of(node, position);
    return input != nullptr && input->dtype == DType::f32 && input->elements == 1
               ? *static_cast<const float*>(input->data)
               : NAN;
  };
  return limit(1) <= limit(2);
}

// With ceil_mode, opset 22 began to drop a window that would start in the right padding.
bool may_start_a_window_in_padding(const Node& node) {
  if (attribute_of(node, "ceil_mode").integer == 0) return false;
  if (attribute_of(node, "auto_pad").text != "NOTSET") return true;
  const auto item = [&](std::string_view name, std::size_t index, std::int64_t otherwise) {
    const DimList list = attribute_of(node, name).integers;
    return index < list.size() ? list[index] : otherwise;
  };
  const DimList kernel = attribute_of(node, "kernel_shape").integers;
  for (std::size_t axis = 0; axis < kernel.size(); ++axis) {
    const std::int64_t end_of_input = item("pads", axis, 0) + node.inputs[0]->shape[axis + 2];
    const std::int64_t extent = (kernel[axis] - 1) * item("dilations", axis, 1) + 1;
    const std::int64_t room = end_of_input + item("pads", kernel.size() + axis, 0) - extent;
    const std::int64_t stride = item("strides", axis, 1);
    if ((room + stride - 1) / stride * stride >= end_of_input) return true;
  }
  return false;
}

// Returns whether the node's opset specifies other behaviour for this case than opset 23 does, and
// not just another list of attributes and inputs.
bool means_something_else(const Node& node) {
  const auto is_before = [&](int since, std::string_view op) {
    return Change{op, since}.is_after(node);
  };
  const TensorView& first = *node.inputs[0];
  const bool pads_to_same = attribute_of(node, "auto_pad").text.starts_with("SAME");
  const std::string reduction = attribute_of(node, "reduction").text;
  const std::int64_t axis = attribute_of(node, "axis").integer;
  const bool is_last_axis = axis == -1 || axis == first.shape.size() - 1;
  const bool is_pool = node.op.ends_with("Pool");
  return (node.opset < 11 && (counts_from_the_back(node) || pads_to_same)) ||
         (node.opset < 8 && (node.op == "Max" || node.op == "Min") && !has_same_shapes(node)) ||
         (node.opset < 13 && node.op.ends_with("Softmax") && !is_last_axis) ||
         (node.opset < 22 && is_pool && may_start_a_window_in_padding(node)) ||
         (is_before(11, "ConvTranspose") && !attribute_of(node, "output_shape").name.empty()) ||
         // A missing limit was the largest f32, and crossed limits had no meaning.
         (is_before(11, "Clip") && !has_limits_in_order(node)) ||
         (is_before(18, "Reduce") && first.elements == 0) ||
         (is_before(18, "Scatter") && (reduction == "max" || reduction == "min")) ||
         (is_before(19, "Pad") && attribute_of(node, "mode").text == "wrap");
}

// Before opset 18, a Split without sizes had equal parts.
bool drop_count_of_outputs(Node& node) {
  const std::int64_t count = attribute_of(node, "num_outputs").integer;
  const shapefuzz::Ints shape = node.inputs[0]->shape;
  erase_attribute(node, "num_outputs");
  return count == 0 ||
         shape[(attribute_of(node, "axis").integer + shape.size()) % shape.size()] % count == 0;
}

}  // namespace

std::optional<Node> in_older_terms(Node node) {
  if (means_something_else(node) ||
      (Change{"Split", 18}.is_after(node) && !drop_count_of_outputs(node)))
    return std::nullopt;
  for (const NewAttribute& change : new_attributes) {
    if (change.is_after(node) && !drop(node, change)) return std::nullopt;
  }
  for (const NewInput& change : new_inputs) {
    if (change.is_after(node) && !turn_into_attribute(node, change)) return std::nullopt;
  }
  while (node.inputs.back() == nullptr) node.inputs.pop_back();
  return node;
}

}  // namespace kernels::onnxruntime

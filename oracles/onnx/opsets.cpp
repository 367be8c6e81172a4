#include "oracles/onnx/opsets.hpp"

#include "oracles/framework/windows.hpp"
#include "support/base/error.hpp"

namespace shapefuzz {
namespace {

// From 23 up to this opset, ONNX only adds types, inputs and attributes to the operators that
// shapefuzz has.
constexpr int64_t newest_known_opset = 26;

// Removes an attribute and returns its value, or `otherwise` if it is absent or not an integer.
int64_t take(Case& c, std::string_view name, int64_t otherwise) {
  const Attribute* value = c.attrs.find(name);
  const int64_t* integer = value == nullptr ? nullptr : std::get_if<int64_t>(value);
  const int64_t result = integer == nullptr ? otherwise : *integer;
  c.attrs.erase(name);
  return result;
}

// Converts the attributes that later opsets made inputs, such as `axes`, `pads` and Clip's `min`.
void turn_attributes_into_inputs(const Operator& op, Case& c) {
  for (const auto& [name, value] : NameMap<Attribute>(c.attrs)) {
    const std::optional<int> position =
        op.find_parameter(op.name == "Pad" && name == "value" ? "constant_value" : name.view());
    if (!position || type_of(value) == AttributeType::text) continue;
    if (const double* real = std::get_if<double>(&value)) {
      if (!is_float(c.input(0).dtype)) fail("a float attribute applies to integers");
      c.set_input(*position, Tensor::unset(c.input(0).dtype, {}));
      c.input(*position).set_real(0, *real);
    } else {
      c.set_input(
          *position,
          Tensor::list(std::get<Buffer<int64_t>>(*convert(value, AttributeType::integers))));
    }
    c.attrs.erase(name);
  }
}

// Before opset 7, `axis` said where the second operand's shape lined up with the first's. Appending
// dims of 1 gives the same alignment under NumPy's rule.
void convert_old_broadcast(Case& c) {
  if (take(c, "broadcast", 0) == 0 || !c.has_input(1) || !c.has_attr("axis")) return;
  const int64_t axis = take(c, "axis", 0);
  if (axis < 0) fail("an old broadcast has a negative axis");
  Shape& shape = c.input(1).shape;
  while (axis < c.input(0).rank() - shape.rank()) shape.push_back(1);
}

// Before opset 13, a softmax covered all the axes from `axis` on. That matches the later meaning
// only for the last axis.
void convert_old_softmax(Case& c) {
  const int rank = c.input(0).rank();
  if (normalize_axis(take(c, "axis", 1), rank) != rank - 1)
    fail("before opset 13, a softmax spans several axes");
}

void convert_old_batch_normalization(Case& c, int64_t opset, int64_t output_count) {
  if (output_count > 1 || take(c, "is_test", opset < 7 ? 0 : 1) == 0 || take(c, "spatial", 1) == 0)
    fail("before opset 14, BatchNormalization has other modes");
}

void check_old_pooling(const Case& c) {
  if (c.attr("ceil_mode") == 0 || pads_to_same_size(c)) return;
  for (const Slide& slide : slide_windows(c, c.list_attr("kernel_shape"), true).axes) {
    if (slide.start(slide.windows - 1) + slide.span() < slide.length + slide.after)
      fail("before opset 22, a window may start in the right padding");
  }
}

}  // namespace

void convert_to_opset_23(const Operator& op, Case& c, int64_t opset, int64_t output_count) {
  const auto is_before = [&](int64_t version, std::string_view name) {
    return opset < version && op.name.view() == name;
  };
  if (opset > newest_known_opset) fail("the opset is above {}", newest_known_opset);
  if (!c.has_input(0)) fail("the node has no first input");
  if (is_before(21, "GroupNormalization") || is_before(6, "Tile") || is_before(2, "Pad"))
    fail("{} means something else at opset {}", op.name.view(), opset);

  c.attrs.erase("consumed_inputs");
  // `round_mode` applies only to a type that shapefuzz does not have.
  if (op.name == "Cast") c.attrs.erase("round_mode");
  if (opset < 7) convert_old_broadcast(c);
  if (opset < 18) turn_attributes_into_inputs(op, c);
  if (is_before(4, "Concat") && !c.has_attr("axis")) c.attrs.set("axis", 1);
  if (is_before(18, "Split") && !c.has_input(1)) c.attrs.set("num_outputs", output_count);
  if (is_before(13, "Softmax") || is_before(13, "LogSoftmax")) convert_old_softmax(c);
  if (is_before(14, "BatchNormalization")) convert_old_batch_normalization(c, opset, output_count);

  op.check_form(c);
  if (is_before(22, "MaxPool") || is_before(22, "AveragePool")) check_old_pooling(c);
  if (is_before(11, "ConvTranspose") && (pads_to_same_size(c) || c.has_attr("output_shape")))
    fail("before opset 11, ConvTranspose pads the other side");
}

}  // namespace shapefuzz

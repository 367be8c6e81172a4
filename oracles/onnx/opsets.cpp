#include "oracles/onnx/opsets.hpp"

#include <map>

#include "oracles/framework/windows.hpp"
#include "support/base/error.hpp"

namespace shapefuzz {
namespace {

constexpr int64_t newest_known_opset = 29;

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

// Before opset 7, a list of slopes had one for each channel.
void convert_old_slope(Case& c) {
  if (!c.has_input(1) || c.input(1).rank() != 1) return;
  while (c.input(1).rank() < c.input(0).rank() - 1) c.input(1).shape.push_back(1);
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

void convert_newer(const Operator& op, Case& c, int64_t opset) {
  if ((op.name == "Mod" && opset >= 28) || (op.name == "Gemm" && opset >= 29))
    c.attrs.set("onnx_opset", opset);
  const bool takes_tuples = op.name == "GatherND" || op.name == "ScatterND";
  if (takes_tuples && opset >= 29 && c.has_input(1) && c.input(1).dtype == DType::i32) {
    Tensor wide = Tensor::list(c.integers(1));
    wide.shape = c.input(1).shape;
    c.input(1) = std::move(wide);
  }
}

// From opset 24, a mask with too few keys hides the rest. Opset 23 broadcasts a mask of one key.
void pad_mask(Case& c) {
  constexpr int key = 1, mask = 3, past_key = 4;
  const auto steps_of = [&](int input) {
    const int rank = c.has_input(input) ? c.input(input).rank() : 0;
    return rank < 2 ? 0 : c.input(input).dim(rank - 2);
  };
  const int64_t keys = steps_of(key) + steps_of(past_key);
  if (!c.has_input(mask) || c.input(mask).rank() == 0 || c.input(mask).shape.back() >= keys) return;
  const Tensor& given = c.input(mask);
  const Shape shape = given.shape.with(given.rank() - 1, keys);
  if (!is_within_limits(shape))
    fail("the padded mask is above the limit of {} elements", max_elements);
  Tensor padded = Tensor::zeros(given.dtype, shape);
  for (int64_t at = 0; at < padded.size(); ++at) {
    if (at % keys < given.shape.back()) {
      padded.copy_element(at, given, at / keys * given.shape.back() + at % keys);
    } else if (is_float(given.dtype)) {
      padded.set_real(at, -INFINITY);
    }
  }
  c.input(mask) = std::move(padded);
}

// Returns the first opset that has the case's operator, attributes and types.
int64_t opset_of_features(const Case& c) {
  static const std::map<std::string_view, int64_t> of_operators = {
      {"Swish", 24}, {"SwiGLU", 28}, {"GeGLU", 29}, {"Log1p", 29}, {"Expm1", 29}};
  if (const auto found = of_operators.find(c.op); found != of_operators.end()) return found->second;
  if (c.has_attr("onnx_opset")) return c.attr("onnx_opset");
  if (c.op.view().starts_with("Scatter") && c.text_attr("reduction") == "mean") return 29;
  if (c.op == "Celu" && c.input(0).dtype != DType::f32) return 28;
  if (c.has_attr("left_window_size") || c.has_attr("right_window_size")) return 25;
  const bool has_f8e8m0 = (c.has_attr("to") && c.attr("to") == onnx_number_of(DType::f8e8m0)) ||
                          std::ranges::any_of(c.inputs, [](const auto& input) {
                            return input && input->dtype == DType::f8e8m0;
                          });
  const bool needs_24 = has_f8e8m0 || c.has_attr("round_mode") ||
                        (c.op == "Attention" && c.has_input(6)) ||
                        (c.op == "TopK" && c.input(0).dtype == DType::bf16);
  return needs_24 ? 24 : 23;
}

}  // namespace

int64_t opset_for(const Case& c) {
  const int64_t opset = std::max<int64_t>(opset_of_features(c), 23);
  if (c.op != "Attention" || opset < 24) return opset;
  Case padded = c;
  pad_mask(padded);
  if (padded != c) fail("a mask that is broadcast along the keys has no form at opset {}", opset);
  return opset;
}

void convert_to_opset_23(const Operator& op, Case& c, int64_t opset, int64_t output_count) {
  const auto is_before = [&](int64_t version, std::string_view name) {
    return opset < version && op.name.view() == name;
  };
  if (opset > newest_known_opset) fail("the opset is above {}", newest_known_opset);
  if (!c.has_input(0)) fail("the node has no first input");
  if (is_before(21, "GroupNormalization") || is_before(6, "Tile") || is_before(2, "Pad") ||
      is_before(11, "Resize"))
    fail("{} means something else at opset {}", op.name.view(), opset);

  c.attrs.erase("consumed_inputs");
  if (opset > 23) convert_newer(op, c, opset);
  if (opset < 7) convert_old_broadcast(c);
  if (is_before(7, "PRelu")) convert_old_slope(c);
  if (opset < 18) turn_attributes_into_inputs(op, c);
  if (is_before(4, "Concat") && !c.has_attr("axis")) c.attrs.set("axis", 1);
  if (is_before(18, "Split") && !c.has_input(1)) c.attrs.set("num_outputs", output_count);
  if (is_before(13, "Softmax") || is_before(13, "LogSoftmax")) convert_old_softmax(c);
  if (is_before(14, "BatchNormalization")) convert_old_batch_normalization(c, opset, output_count);

  op.check_form(c);
  if (op.name == "Attention" && opset >= 24) pad_mask(c);
  if (is_before(22, "MaxPool") || is_before(22, "AveragePool")) check_old_pooling(c);
  if (is_before(11, "ConvTranspose") && (pads_to_same_size(c) || c.has_attr("output_shape")))
    fail("before opset 11, ConvTranspose pads the other side");
}

}  // namespace shapefuzz

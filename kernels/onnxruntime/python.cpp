#include "kernels/onnxruntime/python.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace kernels::onnxruntime {
namespace {

using shapefuzz::DType;
using shapefuzz::TensorView;
using Type = shapefuzz::AttributeView::Type;

constexpr const char* heading = R"(import onnxruntime as ort
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.capi import onnxruntime_pybind11_state as errors
)";
constexpr const char* refusal =
    "(errors.Fail, errors.InvalidArgument, errors.InvalidGraph, errors.RuntimeException)";

std::string type_name(DType dtype) {
  return fmt::format("TensorProto.{}", info_of(dtype).onnx_name);
}

std::string value_of(const Attribute& attribute) {
  switch (attribute.type) {
    case Type::integer: return std::to_string(attribute.integer);
    case Type::real: return python_real(attribute.real);
    case Type::text: return '"' + attribute.text + '"';
    case Type::integers: return "[" + listed(attribute.integers) + "]";
  }
}

std::string node_text(const Node& node) {
  std::vector<std::string> inputs(node.inputs.size(), "\"\"");
  for (int index = 0; index < inputs.size(); ++index) {
    if (node.inputs[index] != nullptr) inputs[index] = '"' + input_name(index) + '"';
  }
  std::vector<std::string> outputs(node.outputs.size());
  for (std::size_t index = 0; index < outputs.size(); ++index)
    outputs[index] = '"' + output_name(index) + '"';
  std::string attributes;
  std::string afterwards;
  for (const Attribute& attribute : node.attributes) {
    if (attribute.type == Type::integers && attribute.integers.empty()) {
      afterwards +=
          fmt::format("nodes[0].attribute.add(name=\"{}\", type=\"INTS\")\n", attribute.name);
    } else {
      attributes += fmt::format(", {}={}", attribute.name, value_of(attribute));
    }
  }
  return fmt::format("nodes = [helper.make_node(\"{}\", [{}], [{}]{})]\n{}", node.op,
                     fmt::join(inputs, ", "), fmt::join(outputs, ", "), attributes, afterwards);
}

std::string declaration(const std::string& name, DType dtype, const std::string& shape = "None") {
  return fmt::format("helper.make_tensor_value_info(\"{}\", {}, {})", name, type_name(dtype),
                     shape);
}

std::string constant(const std::string& name, const TensorView& tensor) {
  if (tensor.dtype != DType::bf16)
    return fmt::format("numpy_helper.from_array({0}, \"{0}\")", name);
  return fmt::format(
      "helper.make_tensor(\"{0}\", TensorProto.BFLOAT16, {0}.shape, {0}.tobytes(), raw=True)",
      name);
}

std::string list_text(const char* name, const std::vector<std::string>& items) {
  if (items.size() < 2) return fmt::format("{} = [{}]\n", name, fmt::join(items, ""));
  return fmt::format("{} = [\n    {},\n]\n", name, fmt::join(items, ",\n    "));
}

std::string session_text(const Node& node, int threads) {
  std::string text = node_text(node);
  std::vector<std::string> inputs;
  std::vector<std::string> constants;
  for (int index = 0; index < node.inputs.size(); ++index) {
    const TensorView* input = node.inputs[index];
    if (node.is_fed(index)) {
      inputs.push_back(
          declaration(input_name(index), input->dtype,
                      node.declares_shapes ? "[" + listed(input->shape) + "]" : "None"));
    } else if (input != nullptr) {
      constants.push_back(constant(input_name(index), *input));
    }
  }
  std::vector<std::string> outputs;
  for (const DType dtype : node.outputs) {
    const std::string name = output_name(outputs.size());
    outputs.push_back(dtype == DType::bf16 ? declaration(name + "_wide", DType::f32)
                                           : declaration(name, dtype));
    if (dtype == DType::bf16)
      text += fmt::format(
          "nodes.append(helper.make_node(\"Cast\", [\"{0}\"], [\"{0}_wide\"], to=TensorProto.FLOAT))\n",
          name);
  }
  std::string level = node.optimization == "none" ? "disable_all" : "enable_" + node.optimization;
  std::ranges::transform(level, level.begin(),
                         [](unsigned char letter) { return std::toupper(letter); });
  return text + list_text("inputs", inputs) + list_text("outputs", outputs) +
         (constants.empty() ? "" : list_text("constants", constants)) +
         fmt::format(R"(graph = helper.make_graph(nodes, "graph", inputs, outputs{})
model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", {})], ir_version=10)
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_{}
options.intra_op_num_threads = {}
options.enable_cpu_mem_arena = False
session = ort.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])
)",
                     constants.empty() ? "" : ", constants", node.opset, level, threads);
}

}  // namespace

shapefuzz::NativeCall python_run(const Node& node, int threads) {
  std::vector<std::string> feeds;
  for (int index = 0; index < node.inputs.size(); ++index) {
    if (!node.is_fed(index)) continue;
    const std::string name = input_name(index);
    feeds.push_back(fmt::format(
        "\"{}\": {}", name,
        node.inputs[index]->dtype != DType::bf16
            ? name
            : fmt::format(
                  "ort.OrtValue.ortvalue_from_numpy_with_onnx_type({}, TensorProto.BFLOAT16)",
                  name)));
  }
  return {heading,
          session_text(node, threads) +
              fmt::format("return session.run(None, {{{}}})\n", fmt::join(feeds, ", ")),
          refusal};
}

shapefuzz::NativeCall python_inference(const Node& node) {
  return {heading,
          session_text(node, 1) + "return [output.shape for output in session.get_outputs()]\n",
          refusal};
}

}  // namespace kernels::onnxruntime

#include "kernels/onnxruntime/model.hpp"

#include <array>
#include <cstring>
#include <vector>

namespace kernels::onnxruntime {
namespace {

using shapefuzz::AttributeView;

constexpr int opset = 23;

Ort::ValueInfo declare_tensor(const std::string& name, shapefuzz::DType dtype) {
  // The C++ constructor always sets dims, and no dims would declare a scalar.
  OrtTensorTypeAndShapeInfo* created = nullptr;
  Ort::ThrowOnError(Ort::GetApi().CreateTensorTypeAndShapeInfo(&created));
  const Ort::TensorTypeAndShapeInfo info(created);
  Ort::ThrowOnError(Ort::GetApi().SetTensorElementType(created, element_type(dtype)));
  return Ort::ValueInfo(name, Ort::TypeInfo::CreateTensorInfo(info.GetConst()).GetConst());
}

Ort::OpAttr convert(const AttributeView& attribute) {
  const auto real = static_cast<float>(attribute.real);
  switch (attribute.type) {
    case AttributeView::Type::integer:
      return {attribute.name, &attribute.integer, 1, ORT_OP_ATTR_INT};
    case AttributeView::Type::real: return {attribute.name, &real, 1, ORT_OP_ATTR_FLOAT};
    case AttributeView::Type::text:
      return {attribute.name, attribute.text, static_cast<int>(std::strlen(attribute.text)),
              ORT_OP_ATTR_STRING};
    case AttributeView::Type::integers:
      return {attribute.name, attribute.integers.data(),
              static_cast<int>(attribute.integers.size()), ORT_OP_ATTR_INTS};
  }
  __builtin_unreachable();
}

// A case with invalid shapes comes with no output types. With a wrong one the model would be
// refused for that, and the shapes would go untested.
shapefuzz::DType output_type(shapefuzz::Call& call, int index) {
  if (call.has_output_shapes()) return call.output(index).dtype;
  const std::string_view op = call.op();
  if (op == "Equal" || op == "Less") return shapefuzz::DType::boolean;
  if (op == "ArgMax" || op == "ArgMin" || (op == "TopK" && index == 1))
    return shapefuzz::DType::i64;
  return call.input(op == "Where" ? 1 : 0)->dtype;
}

template <class T>
void append_bytes(std::string& key, const T& value) {
  key.append(reinterpret_cast<const char*>(&value), sizeof(value));
}

}  // namespace

ONNXTensorElementDataType element_type(shapefuzz::DType dtype) {
  constexpr std::array<ONNXTensorElementDataType, shapefuzz::dtype_count> types = {
      ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT16, ONNX_TENSOR_ELEMENT_DATA_TYPE_BFLOAT16,
      ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT,   ONNX_TENSOR_ELEMENT_DATA_TYPE_DOUBLE,
      ONNX_TENSOR_ELEMENT_DATA_TYPE_INT8,    ONNX_TENSOR_ELEMENT_DATA_TYPE_INT16,
      ONNX_TENSOR_ELEMENT_DATA_TYPE_INT32,   ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64,
      ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8,   ONNX_TENSOR_ELEMENT_DATA_TYPE_BOOL};
  return types[static_cast<int>(dtype)];
}

std::string input_name(int index) { return "input" + std::to_string(index); }
std::string output_name(int index) { return "output" + std::to_string(index); }

Ort::Model build_model(shapefuzz::Call& call) {
  // ONNX marks an input that is left out with an empty name.
  std::vector<std::string> input_names(call.input_count());
  std::vector<Ort::ValueInfo> inputs;
  for (int index = 0; index < call.input_count(); ++index) {
    if (call.input(index) == nullptr) continue;
    input_names[index] = input_name(index);
    inputs.push_back(declare_tensor(input_names[index], call.input(index)->dtype));
  }
  std::vector<std::string> output_names;
  std::vector<Ort::ValueInfo> outputs;
  for (int index = 0; index < call.output_count(); ++index) {
    output_names.push_back(output_name(index));
    outputs.push_back(declare_tensor(output_names.back(), output_type(call, index)));
  }
  std::vector<Ort::OpAttr> attributes(call.attribute_count());
  for (int index = 0; index < call.attribute_count(); ++index) {
    attributes[index] = convert(call.attribute_at(index));
  }

  Ort::Node node(call.op(), "", "node", input_names, output_names, attributes);
  Ort::Graph graph;
  graph.SetInputs(inputs);
  graph.SetOutputs(outputs);
  graph.AddNode(node);
  Ort::Model model(std::vector<Ort::Model::DomainOpsetPair>{{"", opset}});
  model.AddGraph(graph);
  return model;
}

std::string model_key(shapefuzz::Call& call) {
  std::string key = call.op();
  for (int index = 0; index < call.input_count(); ++index) {
    key.append(" <").append(call.input(index) == nullptr ? "" : name_of(call.input(index)->dtype));
  }
  for (int index = 0; index < call.output_count(); ++index) {
    key.append(" >").append(name_of(output_type(call, index)));
  }
  for (int index = 0; index < call.attribute_count(); ++index) {
    const AttributeView attribute = call.attribute_at(index);
    key.append(" ").append(attribute.name).append("=").append(attribute.text).push_back('\0');
    append_bytes(key, attribute.integer);
    append_bytes(key, attribute.real);
    append_bytes(key, attribute.integers.size());
    for (const std::int64_t value : attribute.integers) append_bytes(key, value);
  }
  return key;
}

}  // namespace kernels::onnxruntime

#include "kernels/onnxruntime/model.hpp"

#include <array>

namespace kernels::onnxruntime {
namespace {

using shapefuzz::TensorView;
using Type = shapefuzz::AttributeView::Type;

ONNXTensorElementDataType element_type(shapefuzz::DType dtype) {
  return static_cast<ONNXTensorElementDataType>(info_of(dtype).onnx_number);
}

Ort::ValueInfo declare_tensor(const std::string& name, shapefuzz::DType dtype,
                              const shapefuzz::Ints* shape) {
  // The C++ constructor always sets dims, and no dims would declare a scalar.
  OrtTensorTypeAndShapeInfo* created = nullptr;
  Ort::ThrowOnError(Ort::GetApi().CreateTensorTypeAndShapeInfo(&created));
  const Ort::TensorTypeAndShapeInfo info(created);
  Ort::ThrowOnError(Ort::GetApi().SetTensorElementType(created, element_type(dtype)));
  if (shape != nullptr)
    Ort::ThrowOnError(Ort::GetApi().SetDimensions(created, shape->data(), shape->size()));
  return Ort::ValueInfo(name, Ort::TypeInfo::CreateTensorInfo(info.GetConst()).GetConst());
}

Ort::OpAttr convert(const Attribute& attribute) {
  const char* name = attribute.name.c_str();
  switch (attribute.type) {
    case Type::integer: return {name, &attribute.integer, 1, ORT_OP_ATTR_INT};
    case Type::real: return {name, &attribute.real, 1, ORT_OP_ATTR_FLOAT};
    case Type::text:
      return {name, attribute.text.data(), static_cast<int>(attribute.text.size()),
              ORT_OP_ATTR_STRING};
    case Type::integers:
      return {name, attribute.integers.data(), static_cast<int>(attribute.integers.size()),
              ORT_OP_ATTR_INTS};
  }
}

Ort::Value copy_of(const TensorView& tensor) {
  Ort::Value copy =
      Ort::Value::CreateTensor(Ort::AllocatorWithDefaultOptions(), tensor.shape.data(),
                               tensor.shape.size(), element_type(tensor.dtype));
  if (tensor.elements > 0)
    std::memcpy(copy.GetTensorMutableRawData(), tensor.data, bytes_of(tensor));
  return copy;
}

}  // namespace

Ort::Value borrow(const TensorView& tensor) {
  static const auto host = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
  return Ort::Value::CreateTensor(host, tensor.data, bytes_of(tensor), tensor.shape.data(),
                                  tensor.shape.size(), element_type(tensor.dtype));
}

Ort::Model build_model(const Node& node) {
  Ort::Graph graph;
  // ONNX marks an input that is left out with an empty name.
  std::vector<std::string> input_names(node.inputs.size());
  std::vector<Ort::ValueInfo> inputs;
  for (int index = 0; index < node.inputs.size(); ++index) {
    const TensorView* input = node.inputs[index];
    if (input == nullptr) continue;
    input_names[index] = input_name(index);
    if (node.is_fed(index)) {
      inputs.push_back(declare_tensor(input_names[index], input->dtype,
                                      node.declares_shapes ? &input->shape : nullptr));
    } else {
      Ort::Value constant = copy_of(*input);
      graph.AddInitializer(input_names[index], constant, false);
    }
  }
  std::vector<std::string> output_names;
  std::vector<Ort::ValueInfo> outputs;
  for (const shapefuzz::DType dtype : node.outputs) {
    output_names.push_back(output_name(outputs.size()));
    outputs.push_back(declare_tensor(output_names.back(), dtype, nullptr));
  }
  std::vector<Ort::OpAttr> attributes(node.attributes.size());
  std::ranges::transform(node.attributes, attributes.begin(), convert);

  Ort::Node theirs(node.op, "", "node", input_names, output_names, attributes);
  graph.SetInputs(inputs);
  graph.SetOutputs(outputs);
  graph.AddNode(theirs);
  Ort::Model model(std::vector<Ort::Model::DomainOpsetPair>{{"", node.opset}});
  model.AddGraph(graph);
  return model;
}

}  // namespace kernels::onnxruntime

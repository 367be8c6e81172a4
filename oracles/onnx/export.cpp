#include "oracles/onnx/export.hpp"

#include <onnx/onnx_pb.h>

#include "oracles/framework/operator.hpp"
#include "oracles/onnx/opsets.hpp"
#include "oracles/onnx/test_folder.hpp"

namespace shapefuzz {
namespace {

void add_attribute(onnx::NodeProto& node, Name name, const Attribute& value) {
  onnx::AttributeProto& message = *node.add_attribute();
  message.set_name(name.str());
  if (const int64_t* integer = std::get_if<int64_t>(&value)) {
    message.set_type(onnx::AttributeProto::INT);
    message.set_i(*integer);
  } else if (const double* real = std::get_if<double>(&value)) {
    message.set_type(onnx::AttributeProto::FLOAT);
    message.set_f(static_cast<float>(*real));
  } else if (const Name* word = std::get_if<Name>(&value)) {
    message.set_type(onnx::AttributeProto::STRING);
    message.set_s(word->str());
  } else {
    message.set_type(onnx::AttributeProto::INTS);
    for (const int64_t item : std::get<Buffer<int64_t>>(value)) message.add_ints(item);
  }
}

void declare(onnx::ValueInfoProto& value, const TensorType& tensor) {
  onnx::TypeProto::Tensor& type = *value.mutable_type()->mutable_tensor_type();
  type.set_elem_type(static_cast<int>(onnx_number_of(tensor.dtype)));
  onnx::TensorShapeProto& dims = *type.mutable_shape();
  for (const int64_t dim : tensor.shape) dims.add_dim()->set_dim_value(dim);
}

std::string tensor_bytes(const std::string& name, const Tensor& tensor) {
  onnx::TensorProto message;
  message.set_name(name);
  message.set_data_type(static_cast<int>(onnx_number_of(tensor.dtype)));
  for (const int64_t dim : tensor.shape) message.add_dims(dim);
  std::string bytes(tensor.as<char>().begin(), tensor.as<char>().end());
  if (is_packed(tensor.dtype)) {
    bytes.resize(bytes_for(tensor.dtype, tensor.size()));
    pack_nibbles(tensor.bytes(), std::as_writable_bytes(std::span(bytes)));
  }
  message.set_raw_data(bytes);
  return message.SerializeAsString();
}

// Adds the case's inputs to the graph, and writes their files. ONNX marks an omitted optional input
// with an empty name.
void add_inputs(onnx::GraphProto& graph, const Case& c, OutputFolder& folder) {
  for (std::size_t position = 0; position < c.inputs.size(); ++position) {
    const std::string name = c.has_input(position) ? fmt::format("input{}", position) : "";
    graph.mutable_node(0)->add_input(name);
    if (name.empty()) continue;
    folder.write(onnx_data_set(0) / onnx_tensor_file("input", graph.input_size()),
                 tensor_bytes(name, c.input(position)));
    onnx::ValueInfoProto& value = *graph.add_input();
    value.set_name(name);
    declare(value, c.input(position));
  }
}

void add_outputs(onnx::GraphProto& graph, const Operator& op, const Case& c, OutputFolder& folder) {
  const Buffer<TensorType> types = op.infer(c).outputs;
  const std::size_t count =
      std::max({c.outputs.size(), static_cast<std::size_t>(op.required_outputs),
                op.has_variadic_output ? types.size() : 0});
  for (std::size_t index = 0; index < count; ++index) {
    const std::string name = fmt::format("output{}", index);
    graph.mutable_node(0)->add_output(name);
    const bool is_stated = index < c.outputs.size();
    onnx::ValueInfoProto& value = *graph.add_output();
    value.set_name(name);
    // An invalid case has no types to declare.
    if (is_stated || index < types.size())
      declare(value, is_stated ? c.outputs[index] : types[index]);
    if (is_stated)
      folder.write(onnx_data_set(0) / onnx_tensor_file("output", index),
                   tensor_bytes(name, c.outputs[index]));
  }
}

}  // namespace

void write_onnx_folder(OutputFolder& folder, Case c) {
  const Operator* op = find_operator(c.op);
  if (op == nullptr) fail("{}", unknown_operator(c.op));
  op->check_form(c);
  onnx::ModelProto model;
  const int64_t opset = opset_for(c);
  model.set_ir_version(opset == 23 ? 11 : opset == 24 ? 12 : opset <= 27 ? 13 : 14);
  model.add_opset_import()->set_version(opset);
  model.set_producer_name("shapefuzz");
  onnx::GraphProto& graph = *model.mutable_graph();
  graph.set_name(c.op.str());
  onnx::NodeProto& node = *graph.add_node();
  node.set_op_type(c.op.str());
  for (const auto& [name, value] : c.attrs) {
    if (name != "onnx_opset") add_attribute(node, name, value);
  }

  // Remove the old tensor files, since a case written here before may have had more of them.
  std::error_code is_absent;
  for (const Path& file :
       std::filesystem::directory_iterator(folder.path() / onnx_data_set(0), is_absent))
    folder.remove(onnx_data_set(0) / file.filename());
  add_inputs(graph, c, folder);
  add_outputs(graph, *op, c, folder);
  folder.write("model.onnx", model.SerializeAsString());
}

}  // namespace shapefuzz

#include "kernels/onnxruntime/node.hpp"

namespace kernels::onnxruntime {
namespace {

using shapefuzz::DType;

// A case with invalid shapes comes with no output types, so we work them out. With a wrong type,
// the model would be refused for that, and its shapes would go untested.
DType output_type(shapefuzz::Call& call, int index) {
  if (call.has_output_shapes()) return call.output(index).dtype;
  const std::string_view op = call.op();
  if (op == "Equal" || op == "Less") return DType::boolean;
  if (op == "ArgMax" || op == "ArgMin" || (op == "TopK" && index == 1)) return DType::i64;
  if (op.ends_with("Integer")) return DType::i32;
  if (op == "QuantizeLinear") return call.input_count() > 2 ? call.input(2)->dtype : DType::u8;
  if (op.starts_with("QLinear")) return call.input(7)->dtype;
  return call.input(op == "Where" || op == "DequantizeLinear" ? 1 : 0)->dtype;
}

template <class T>
void append_bytes(std::string& key, const T& value) {
  key.append(reinterpret_cast<const char*>(&value), sizeof(value));
}

}  // namespace

Node node_of(shapefuzz::Call& call) {
  const std::string_view constants = call.attr_text("constants");
  Node node{.op = call.op(),
            .opset = call.attr<int>("opset"),
            .first_constant = constants == "all"       ? 0
                              : constants == "weights" ? 1
                                                       : SIZE_MAX,
            .declares_shapes = call.attr_text("shapes") == "declared",
            .optimization = call.attr_text("optimization")};
  for (int index = 0; index < call.input_count(); ++index) node.inputs.push_back(call.input(index));
  while (node.inputs.back() == nullptr) node.inputs.pop_back();
  for (int index = 0; index < call.output_count(); ++index)
    node.outputs.push_back(output_type(call, index));
  for (int index = 0; index < call.attribute_count(); ++index) {
    const shapefuzz::AttributeView view = call.attribute_at(index);
    node.attributes.push_back({view.name,
                               view.type,
                               view.integer,
                               static_cast<float>(view.real),
                               view.text,
                               {view.integers.begin(), view.integers.end()}});
  }
  return node;
}

std::string Node::key() const {
  std::string key = op + optimization;
  append_bytes(key, opset);
  for (const shapefuzz::TensorView* input : inputs)
    key.append("<").append(input == nullptr ? "" : name_of(input->dtype));
  for (const DType dtype : outputs) key.append(">").append(name_of(dtype));
  for (const Attribute& attribute : attributes) {
    key.append(" ").append(attribute.name).append("=").append(attribute.text).push_back('\0');
    append_bytes(key, attribute.integer);
    append_bytes(key, attribute.real);
    append_bytes(key, attribute.integers.size());
    for (const std::int64_t value : attribute.integers) append_bytes(key, value);
  }
  return key;
}

}  // namespace kernels::onnxruntime

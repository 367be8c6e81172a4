// The only file that includes protobuf's headers. libonnx's checker is too old for these models,
// so only its messages are used.

#include "cli/onnx_folder.hpp"

#include <onnx/onnx_pb.h>

#include <map>

#include "cli/onnx_opsets.hpp"
#include "core/error.hpp"
#include "oracles/oracle.hpp"

namespace shapefuzz {
namespace {

// A file that is not what its name says, as opposed to a model that we cannot run.
class Damaged : public Error {
 public:
  using Error::Error;
};

template <class Message>
Message parse(const Path& file) {
  Message message;
  if (!message.ParseFromString(read_file(file)))
    throw Damaged(fmt::format("{} is not an {}", file.string(), message.GetTypeName()));
  return message;
}

Path data_set(const Path& folder, int index) {
  return folder / fmt::format("test_data_set_{}", index);
}
Path tensor_file(const Path& set, std::string_view role, std::size_t index) {
  return set / fmt::format("{}_{}.pb", role, index);
}

// Reading.

DType dtype_of(int64_t number) {
  const std::optional<DType> dtype = dtype_of_onnx_number(number);
  if (!dtype) fail("a tensor has a type that shapefuzz does not have");
  return *dtype;
}

// Without raw data, each type has its field, and 16-bit floats are kept as their bits.
std::string bytes_of(const onnx::TensorProto& message, DType dtype) {
  if (message.has_raw_data()) return message.raw_data();
  std::string bytes;
  const auto append = [&](const auto& field) {
    for (const auto value : field)
      bytes.append(reinterpret_cast<const char*>(&value),
                   std::min<std::size_t>(size_of(dtype), sizeof(value)));
  };
  append(message.float_data());
  append(message.double_data());
  append(message.int64_data());
  append(message.int32_data());
  return bytes;
}

Tensor tensor_of(const onnx::TensorProto& message, const Path& origin) {
  if (message.data_location() == onnx::TensorProto::EXTERNAL)
    fail("a tensor's values are in another file");
  Tensor tensor = Tensor::unset(
      dtype_of(message.data_type()),
      Shape::of({message.dims().data(), static_cast<std::size_t>(message.dims_size())}));
  const std::string bytes = bytes_of(message, tensor.dtype);
  if (bytes.size() != tensor.bytes().size())
    throw Damaged(fmt::format("{}: {} has {} bytes of values", origin.string(), to_text(tensor),
                              bytes.size()));
  std::ranges::copy(bytes, tensor.as<char>().begin());
  return tensor;
}

Attribute attribute_of(const onnx::AttributeProto& message) {
  switch (message.type()) {
    case onnx::AttributeProto::INT: return message.i();
    case onnx::AttributeProto::FLOAT: return double{message.f()};
    case onnx::AttributeProto::STRING: return Name::of(message.s());
    case onnx::AttributeProto::INTS:
      return Buffer<int64_t>(message.ints().begin(), message.ints().end());
    default: fail("an attribute is not a number, a word or a list of integers");
  }
}

bool is_default_domain(const std::string& domain) { return domain.empty() || domain == "ai.onnx"; }

int64_t opset_of(const onnx::ModelProto& model) {
  for (const onnx::OperatorSetIdProto& opset : model.opset_import()) {
    if (is_default_domain(opset.domain())) return opset.version();
  }
  fail("the model names no opset");
}

using TensorsByName = std::map<std::string, Tensor>;

// Files are numbered as the graph's inputs that have no initializer, and as its outputs.
TensorsByName read_tensors(const onnx::GraphProto& graph, const Path& set) {
  TensorsByName tensors;
  for (const onnx::TensorProto& initializer : graph.initializer())
    tensors[initializer.name()] = tensor_of(initializer, set.parent_path() / "model.onnx");
  const auto read_all = [&](const auto& values, std::string_view role) {
    std::size_t index = 0;
    for (const onnx::ValueInfoProto& value : values) {
      if (tensors.contains(value.name())) continue;
      const Path file = tensor_file(set, role, index++);
      if (std::filesystem::exists(file))
        tensors[value.name()] = tensor_of(parse<onnx::TensorProto>(file), file);
    }
  };
  read_all(graph.input(), "input");
  read_all(graph.output(), "output");
  return tensors;
}

// A case can leave out only its last outputs, so the oracle's own stand in for those between.
void state_outputs(const Operator& op, Case& c, const onnx::NodeProto& node,
                   const TensorsByName& tensors) {
  int count = node.output_size();
  while (count > 0 && !tensors.contains(node.output(count - 1))) --count;
  for (int index = 0; index < count; ++index) {
    if (tensors.contains(node.output(index))) {
      c.outputs.push_back(tensors.at(node.output(index)));
      continue;
    }
    const Answer answer = consult_oracle(op, c);
    if (index >= answer.expected.outputs.size()) return;
    c.outputs.push_back(answer.expected.outputs[index].rounded());
  }
}

Case case_of(const onnx::ModelProto& model, const Path& set) {
  if (model.graph().node_size() != 1) fail("the model does not have exactly one node");
  const onnx::NodeProto& node = model.graph().node(0);
  const Operator* op = is_default_domain(node.domain()) ? find_operator(node.op_type()) : nullptr;
  if (op == nullptr) fail("shapefuzz does not have the model's operator");

  const TensorsByName tensors = read_tensors(model.graph(), set);
  Case c{.op = op->name};
  for (const std::string& name : node.input()) {
    if (!name.empty() && !tensors.contains(name))
      throw Damaged(fmt::format("{} has no values for '{}'", set.string(), name));
    c.inputs.push_back(name.empty() ? std::nullopt : std::optional(tensors.at(name)));
  }
  for (const onnx::AttributeProto& attribute : node.attribute())
    c.attrs.set(Name::of(attribute.name()), attribute_of(attribute));
  convert_to_opset_23(*op, c, opset_of(model), node.output_size());
  state_outputs(*op, c, node, tensors);
  return c;
}

// Writing.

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

void write_tensor(const Path& file, const std::string& name, const Tensor& tensor) {
  onnx::TensorProto message;
  message.set_name(name);
  message.set_data_type(static_cast<int>(onnx_number_of(tensor.dtype)));
  for (const int64_t dim : tensor.shape) message.add_dims(dim);
  message.set_raw_data(std::string(tensor.as<char>().begin(), tensor.as<char>().end()));
  write_file(file, message.SerializeAsString());
}

void add_inputs(onnx::GraphProto& graph, const Case& c, const Path& set) {
  for (std::size_t position = 0; position < c.inputs.size(); ++position) {
    const std::string name = c.has_input(position) ? fmt::format("input{}", position) : "";
    graph.mutable_node(0)->add_input(name);
    if (name.empty()) continue;
    write_tensor(tensor_file(set, "input", graph.input_size()), name, c.input(position));
    onnx::ValueInfoProto& value = *graph.add_input();
    value.set_name(name);
    declare(value, c.input(position));
  }
}

void add_outputs(onnx::GraphProto& graph, const Operator& op, const Case& c, const Path& set) {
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
    if (is_stated) write_tensor(tensor_file(set, "output", index), name, c.outputs[index]);
  }
}

}  // namespace

std::vector<SavedCase> read_onnx_folder(const Path& folder) {
  const auto model = parse<onnx::ModelProto>(folder / "model.onnx");
  std::vector<SavedCase> cases;
  for (int index = 0; std::filesystem::is_directory(data_set(folder, index)); ++index) {
    SavedCase& saved =
        cases.emplace_back(SavedCase{.origin = data_set(folder, index), .is_from_onnx = true});
    try {
      saved.c = case_of(model, saved.origin);
    } catch (const Damaged&) {
      throw;
    } catch (const Error& error) {
      saved.obstacle = error.what();
    }
  }
  if (cases.empty()) cases.push_back({.origin = folder, .obstacle = "there is no test_data_set_0"});
  return cases;
}

void write_onnx_folder(const Path& folder, Case c) {
  const Operator* op = find_operator(c.op);
  if (op == nullptr) fail("{}", unknown_operator(c.op));
  op->check_form(c);
  onnx::ModelProto model;
  const bool needs_opset_24 = c.op == "TopK" && c.input(0).dtype == DType::bf16;
  model.set_ir_version(needs_opset_24 ? 12 : 11);
  model.add_opset_import()->set_version(needs_opset_24 ? 24 : 23);
  model.set_producer_name("shapefuzz");
  onnx::GraphProto& graph = *model.mutable_graph();
  graph.set_name(c.op.str());
  onnx::NodeProto& node = *graph.add_node();
  node.set_op_type(c.op.str());
  for (const auto& [name, value] : c.attrs) add_attribute(node, name, value);

  std::filesystem::remove_all(data_set(folder, 0));
  add_inputs(graph, c, data_set(folder, 0));
  add_outputs(graph, *op, c, data_set(folder, 0));
  write_file(folder / "model.onnx", model.SerializeAsString());
}

}  // namespace shapefuzz

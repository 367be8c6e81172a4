// libonnx's checker is too old for these models, so only its protobuf classes are used.

#include "oracles/onnx/test_folder.hpp"

#include <onnx/onnx_pb.h>

#include <map>

#include "core/formats/element_count.hpp"
#include "oracles/framework/oracle.hpp"
#include "oracles/onnx/opsets.hpp"
#include "support/os/files.hpp"

namespace shapefuzz {
namespace {

// The error for a corrupt file, which stops the reading. A plain Error here means a valid model
// that shapefuzz cannot run, and only skips that case.
class DamagedFile : public Error {
 public:
  using Error::Error;
};

constexpr std::size_t max_model_bytes = std::size_t{64} << 20;
constexpr int max_attributes = 1000;

template <class Message>
Message parse(const Path& file) {
  Message message;
  std::string bytes;
  try {
    bytes = read_at_most(file, max_tensor_file_bytes);
  } catch (const Error& error) {
    throw DamagedFile(error.what());
  }
  if (!message.ParseFromString(bytes))
    throw DamagedFile(
        fmt::format("{} is damaged, or is not an {}", file.string(), message.GetTypeName()));
  return message;
}

DType dtype_of(int64_t number) {
  const std::optional<DType> dtype = dtype_of_onnx_number(number);
  if (!dtype) fail("a tensor has a type that shapefuzz does not have");
  return *dtype;
}

// Returns a tensor's values as bytes. Without `raw_data`, they are in one of five typed fields.
// Narrow types, including the bits of 16-bit floats, are in the low bytes of `int32_data`.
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
  append(message.uint64_data());
  append(message.int32_data());
  return bytes;
}

Tensor tensor_of(const onnx::TensorProto& message, const Path& origin) {
  if (message.data_location() == onnx::TensorProto::EXTERNAL)
    fail("a tensor's values are in another file");
  Tensor tensor = Tensor::declared(
      dtype_of(message.data_type()),
      Shape::of({message.dims().data(), static_cast<std::size_t>(message.dims_size())}));
  if (std::ranges::any_of(tensor.shape, [](int64_t dim) { return dim < 0; }))
    throw DamagedFile(fmt::format("{}: {} has a negative dim", origin.string(), to_text(tensor)));
  const std::string bytes = bytes_of(message, tensor.dtype);
  // No file holds this many elements, and counting their bytes could overflow.
  if (tensor.size() > INT32_MAX || bytes.size() != bytes_for(tensor.dtype, tensor.size()))
    throw DamagedFile(fmt::format("{}: {} has {} bytes of values", origin.string(), to_text(tensor),
                                  bytes.size()));
  fill_from_bytes(tensor, bytes);
  return tensor;
}

Attribute attribute_of(const onnx::AttributeProto& message) {
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wswitch-enum"  // The library has many more.
  switch (message.type()) {
    case onnx::AttributeProto::INT: return message.i();
    case onnx::AttributeProto::FLOAT: return double{message.f()};
    case onnx::AttributeProto::STRING: return Name::of(message.s());
    case onnx::AttributeProto::INTS:
      return Buffer<int64_t>(message.ints().begin(), message.ints().end());
    default: fail("an attribute is not a number, a word or a list of integers");
  }
#pragma clang diagnostic pop
}

bool is_default_domain(const std::string& domain) { return domain.empty() || domain == "ai.onnx"; }

int64_t opset_of(const onnx::ModelProto& model) {
  for (const onnx::OperatorSetIdProto& opset : model.opset_import()) {
    if (is_default_domain(opset.domain())) return opset.version();
  }
  fail("the model names no opset");
}

using TensorsByName = std::map<std::string, Tensor>;

// Reads the graph's initializers and one data set. input_N.pb belongs to the Nth graph input that
// has no initializer, and output_N.pb to the Nth output.
TensorsByName read_tensors(const onnx::GraphProto& graph, const Path& set) {
  TensorsByName tensors;
  ElementCount count("the graph");
  for (const onnx::TensorProto& initializer : graph.initializer())
    count.add(tensors[initializer.name()] =
                  tensor_of(initializer, set.parent_path() / "model.onnx"));
  const auto read_all = [&](const auto& values, std::string_view role) {
    std::size_t index = 0;
    for (const onnx::ValueInfoProto& value : values) {
      if (tensors.contains(value.name())) continue;
      const Path file = set / onnx_tensor_file(role, index++);
      if (std::filesystem::exists(file))
        count.add(tensors[value.name()] = tensor_of(parse<onnx::TensorProto>(file), file));
    }
  };
  read_all(graph.input(), "input");
  read_all(graph.output(), "output");
  return tensors;
}

// Copies the data set's expected outputs into the case. A case can omit only its last outputs, so a
// missing one before those is filled in by the oracle.
void add_expected_outputs(const Operator& op, Case& c, const onnx::NodeProto& node,
                          const TensorsByName& tensors) {
  std::optional<OracleResult> answer;
  int count = node.output_size();
  while (count > 0 && !tensors.contains(node.output(count - 1))) --count;
  for (int index = 0; index < count; ++index) {
    if (tensors.contains(node.output(index))) {
      c.outputs.push_back(tensors.at(node.output(index)));
      continue;
    }
    if (!answer) {
      check_cost(op, c);
      answer = run_oracle(op, c);
    }
    if (index >= answer->expected.outputs.size()) return;
    c.outputs.push_back(answer->expected.outputs[index].rounded());
  }
}

Case case_of(const onnx::ModelProto& model, const Path& set) {
  if (model.graph().node_size() != 1) fail("the model does not have exactly one node");
  const onnx::NodeProto& node = model.graph().node(0);
  const Operator* op = is_default_domain(node.domain()) ? find_operator(node.op_type()) : nullptr;
  if (op == nullptr) fail("shapefuzz does not have the model's operator");

  const TensorsByName tensors = read_tensors(model.graph(), set);
  // A node may name one tensor many times, and the case gets a copy for each, so count again.
  ElementCount count("the node");
  for (const auto* names : {&node.input(), &node.output()}) {
    for (const std::string& name : *names) {
      if (tensors.contains(name)) count.add(tensors.at(name));
    }
  }
  Case c{.op = op->name};
  for (const std::string& name : node.input()) {
    if (!name.empty() && !tensors.contains(name))
      throw DamagedFile(fmt::format("{} has no values for '{}'", set.string(), name));
    c.inputs.push_back(name.empty() ? std::nullopt : std::optional(tensors.at(name)));
  }
  if (node.attribute_size() > max_attributes)
    fail("the node has more than {} attributes", max_attributes);
  for (const onnx::AttributeProto& attribute : node.attribute()) {
    if (c.has_attr(attribute.name()))
      throw DamagedFile(fmt::format("{}: the attribute '{}' is given twice",
                                    (set.parent_path() / "model.onnx").string(), attribute.name()));
    c.attrs.set(Name::of(attribute.name()), attribute_of(attribute));
  }
  convert_to_opset_23(*op, c, opset_of(model), node.output_size());
  add_expected_outputs(*op, c, node, tensors);
  return c;
}

}  // namespace

std::vector<SavedCase> read_onnx_folder(const Path& folder) {
  const Path file = folder / "model.onnx";
  // A model this large is most likely a whole network that is stored beside the test cases.
  if (is_regular_file(file) && file_size(file) > max_model_bytes)
    return {{.origin = file,
             .skip_reason = fmt::format("it is above the limit of {} MiB", max_model_bytes >> 20)}};
  const auto model = parse<onnx::ModelProto>(file);
  std::vector<SavedCase> cases;
  ElementCount count(folder);
  for (int index = 0; std::filesystem::is_directory(folder / onnx_data_set(index)); ++index) {
    SavedCase& saved = cases.emplace_back(
        SavedCase{.origin = folder / onnx_data_set(index), .is_from_onnx = true});
    try {
      saved.c = case_of(model, saved.origin);
    } catch (const DamagedFile&) {
      throw;
    } catch (const Error& error) {
      saved.skip_reason = error.what();
    }
    count.add(saved.c);
  }
  if (cases.empty())
    cases.push_back({.origin = folder, .skip_reason = "there is no test_data_set_0"});
  return cases;
}

}  // namespace shapefuzz

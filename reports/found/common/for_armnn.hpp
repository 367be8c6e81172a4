// Builds the one-operator TFLite models of Arm NN's reproducers, and runs them. Names and numbers
// are those of TFLite's schema.fbs.
#pragma once

#include <flatbuffers/flatbuffers.h>

#include <armnn/IRuntime.hpp>
#include <armnnTfLiteParser/ITfLiteParser.hpp>
#include <armnnUtils/Transpose.hpp>
#include <variant>

#include "checks.hpp"

namespace lite {

using Dims = std::vector<int64_t>;

enum Type : int8_t { FLOAT32 = 0, INT32 = 2, UINT8 = 3, INT16 = 7, INT8 = 9 };
inline size_t element_size(Type type) { return type == INT16 ? 2 : type <= INT32 ? 4 : 1; }

// A parameter is a constant list of integers, such as axes.
enum Role : int8_t { FED, CONSTANT, PARAMETER };

struct Input {
  Role role;
  Type type;
  Dims shape;
  const void* data = nullptr;
  Dims parameter = {};
};

// The parser takes an empty shape for one that is to be inferred.
struct Output {
  Type type;
  Dims shape;
};

struct Symbol {
  const char* name = "NONE";
  int number = 0;
};

struct Option {
  Symbol field;
  std::variant<int8_t, int32_t, float, Dims> value;
};

struct Model {
  Symbol op;
  Symbol options_table;
  std::vector<Option> options;
  std::vector<Input> inputs;
  std::vector<Output> outputs;
};

// None of these may change the answer.
struct Settings {
  bool parser_infers_shapes = false;
  bool optimizer_imports = false;
  bool optimizer_debugs = false;
  bool imports_inputs = false;
  bool exports_outputs = false;
};

inline double count_of(const Dims& shape) {
  double count = 1;
  for (const int64_t dim : shape) count *= dim;
  return count;
}

// Writes a model as a .tflite file.
class Writer {
 public:
  // Tensors are named by their numbers: the operator's inputs, and then its outputs.
  std::vector<uint8_t> file_of(const Model& model) {
    Tables buffers = {table({})}, tensors;
    Dims inputs, fed, outputs;
    for (const Input& input : model.inputs) {
      inputs.push_back(tensors.size());
      if (input.role == FED) fed.push_back(tensors.size());
      const size_t buffer = input.role == FED ? 0 : buffers.size();
      if (buffer != 0) buffers.push_back(table({{0, bytes(input)}}));
      tensors.push_back(tensor(tensors.size(), input.type, input.shape, buffer));
    }
    for (const Output& output : model.outputs) {
      outputs.push_back(tensors.size());
      tensors.push_back(tensor(tensors.size(), output.type, output.shape, 0));
    }
    Fields options;
    for (const Option& option : model.options)
      std::visit([&](auto value) { options.emplace_back(option.field.number, stored(value)); },
                 option.value);

    Fields op = {{1, stored(inputs)}, {2, stored(outputs)}};
    if (model.options_table.number != 0)
      op.insert(op.end(), {{3, int8_t(model.options_table.number)}, {4, table(options)}});
    const Offset code = table({{0, int8_t(model.op.number)}});
    const Offset graph = table(
        {{0, list(tensors)}, {1, stored(fed)}, {2, stored(outputs)}, {3, list(Tables{table(op)})}});
    const int32_t version = 3;
    out_.Finish(
        table(
            {{0, version}, {1, list(Tables{code})}, {2, list(Tables{graph})}, {4, list(buffers)}}),
        "TFL3");
    return {out_.GetBufferPointer(), out_.GetBufferPointer() + out_.GetSize()};
  }

 private:
  using Offset = flatbuffers::Offset<void>;
  using Tables = std::vector<Offset>;
  using Fields = std::vector<std::pair<int, std::variant<int8_t, int32_t, float, Offset>>>;

  template <class T>
  Offset list(const std::vector<T>& items) {
    return out_.CreateVector(items).Union();
  }
  template <class T>
  T stored(T scalar) {
    return scalar;
  }
  Offset stored(const Dims& dims) { return list(std::vector<int32_t>(dims.begin(), dims.end())); }

  Offset table(const Fields& fields) {
    const flatbuffers::uoffset_t start = out_.StartTable();
    for (const auto& field : fields)
      std::visit([&](auto value) { add(flatbuffers::FieldIndexToOffset(field.first), value); },
                 field.second);
    return out_.EndTable(start);
  }
  template <class T>
  void add(flatbuffers::voffset_t field, T scalar) {
    out_.ForceDefaults(true);
    out_.AddElement(field, scalar, T{});
  }
  void add(flatbuffers::voffset_t field, Offset offset) { out_.AddOffset(field, offset); }

  Offset bytes(const Input& input) {
    const std::vector<int32_t> parameter(input.parameter.begin(), input.parameter.end());
    const auto* first =
        static_cast<const uint8_t*>(input.role == PARAMETER ? parameter.data() : input.data);
    const size_t size = size_t(count_of(input.shape)) * element_size(input.type);
    return list(std::vector<uint8_t>(first, first + size));
  }

  Offset tensor(size_t number, Type type, const Dims& shape, size_t buffer) {
    const Offset name = out_.CreateString(std::to_string(number)).Union();
    Fields fields = {{0, stored(shape)}, {1, int8_t(type)}, {2, int32_t(buffer)}, {3, name}};
    // Narrow integers are quantized, and at scale 1 and zero point 0 they stand for themselves.
    if (element_size(type) < 4)
      fields.emplace_back(4, table({{2, list<float>({1})}, {3, list<int64_t>({0})}}));
    return table(fields);
  }

  flatbuffers::FlatBufferBuilder out_;
};

// Has Arm NN parse a model, and run it on CpuRef. Every refusal is thrown, whichever way the
// library gives it.
class Network {
 public:
  Network(armnn::IRuntime& runtime, const Model& model, const Settings& settings)
      : runtime_(runtime) {
    armnnTfLiteParser::ITfLiteParser::TfLiteParserOptions parsing;
    parsing.m_InferAndValidate = settings.parser_infers_shapes;
    const auto parser = armnnTfLiteParser::ITfLiteParser::Create(parsing);
    const armnn::INetworkPtr parsed = parser->CreateNetworkFromBinary(Writer().file_of(model));
    for (const std::string& name : parser->GetSubgraphInputTensorNames(0)) {
      const auto [id, info] = parser->GetNetworkInputBindingInfo(0, name);
      inputs_.emplace_back(id, armnn::ConstTensor(info, model.inputs[std::stoi(name)].data));
    }
    for (const std::string& name : parser->GetSubgraphOutputTensorNames(0))
      output_ids_.push_back(parser->GetNetworkOutputBindingInfo(0, name).first);

    armnn::OptimizerOptions optimizing;
    optimizing.m_ImportEnabled = settings.optimizer_imports;
    optimizing.m_Debug = settings.optimizer_debugs;
    std::vector<std::string> errors;
    armnn::IOptimizedNetworkPtr optimized =
        armnn::Optimize(*parsed, {armnn::Compute::CpuRef}, runtime.GetDeviceSpec(), optimizing,
                        armnn::Optional<std::vector<std::string>&>(errors));
    if (!optimized) throw armnn::Exception(errors.empty() ? "Optimize failed" : errors.front());
    std::string error;
    if (runtime.LoadNetwork(id_, std::move(optimized), error,
                            {settings.imports_inputs, settings.exports_outputs}) !=
        armnn::Status::Success)
      throw armnn::Exception(error);
  }
  Network(const Network&) = delete;
  ~Network() { runtime_.UnloadNetwork(id_); }

  Dims output_shape(size_t index) const {
    const armnn::TensorShape shape = output_info(index).GetShape();
    Dims dims(shape.GetNumDimensions());
    for (size_t axis = 0; axis < dims.size(); ++axis) dims[axis] = shape[axis];
    return dims;
  }

  void run(const std::vector<void*>& buffers) {
    armnn::OutputTensors outputs;
    for (size_t index = 0; index < buffers.size(); ++index)
      outputs.emplace_back(output_ids_[index], armnn::Tensor(output_info(index), buffers[index]));
    if (runtime_.EnqueueWorkload(id_, inputs_, outputs) != armnn::Status::Success)
      throw armnn::Exception("EnqueueWorkload failed");
  }

 private:
  armnn::TensorInfo output_info(size_t index) const {
    return runtime_.GetOutputTensorInfo(id_, output_ids_[index]);
  }

  armnn::IRuntime& runtime_;
  armnn::NetworkId id_ = 0;
  armnn::InputTensors inputs_;
  std::vector<armnn::LayerBindingId> output_ids_;
};

// Axis i of `to` is axis order[i] of `from`, which has that shape.
inline void* permute(Type type, const Dims& shape, const Dims& order, const void* from, void* to) {
  if (count_of(shape) == 0) return to;
  const std::vector<unsigned> dims(shape.begin(), shape.end()), axes(order.begin(), order.end());
  armnnUtils::Transpose({unsigned(dims.size()), dims.data()}, {axes.data(), unsigned(axes.size())},
                        from, to, element_size(type));
  return to;
}

// Gives an input whose axis i is axis order[i] of `data`, which has that shape.
template <class T>
Input permuted(Role role, Type type, const Dims& shape, const Dims& order, const T* data) {
  Dims dims;
  for (const int64_t axis : order) dims.push_back(shape[axis]);
  return {role, type, dims, permute(type, shape, order, data, allocate<T>(count_of(shape)))};
}

// Turns TFLite's NHWC into the NCHW that the expected values have.
template <class T>
void move_channels_first(Type type, T*& data, Dims& shape) {
  data = static_cast<T*>(permute(type, shape, {0, 3, 1, 2}, data, allocate<T>(count_of(shape))));
  shape = {shape[0], shape[3], shape[1], shape[2]};
}

// Runs a model that has one output, and gives that output with its shape.
template <class T>
std::pair<T*, Dims> run(const Model& model, const Settings& settings) {
  const auto runtime = armnn::IRuntime::Create({});
  Network network(*runtime, model, settings);
  const Dims shape = network.output_shape(0);
  // An invalid model can get an output too large to allocate. Then only its shape is checked.
  if (refusal != Refusal::is_wrong && count_of(shape) > 1e7) {
    answer_shape(0, shape);
    exit(0);
  }
  T* output = allocate<T>(count_of(shape));
  network.run({output});
  return {output, shape};
}

}  // namespace lite

using namespace lite;

int main() { return run_reproducer<std::exception>(); }

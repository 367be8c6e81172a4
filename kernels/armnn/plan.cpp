#include "kernels/armnn/plan.hpp"

#include <algorithm>
#include <map>

namespace kernels::arm_nn {
namespace {

using shapefuzz::DType;

// These are the only types that ToTensorInfo, in TfLiteParser.cpp, accepts.
lite::Type type_of(Call& call, DType dtype) {
  static const std::map<DType, lite::Type> types = {{DType::f32, lite::FLOAT32},
                                                    {DType::i32, lite::INT32},
                                                    {DType::i16, lite::INT16},
                                                    {DType::i8, lite::INT8},
                                                    {DType::u8, lite::UINT8}};
  if (!types.contains(dtype)) call.unsupported("the parser lacks this type");
  return types.at(dtype);
}

}  // namespace

Dims permuted(const Dims& shape, const Dims& order) {
  Dims result = shape;
  for (std::size_t axis = 0; axis < order.size(); ++axis) result[axis] = shape[order[axis]];
  return result;
}

Planner& Planner::op(lite::Symbol code, lite::Symbol table, std::vector<lite::Option> options) {
  plan_.model.op = code;
  plan_.model.options_table = table;
  plan_.model.options = std::move(options);
  return *this;
}

Planner& Planner::add(lite::Role role, int index, const Dims& order) {
  const Dims dims = shape(index);
  require(std::ssize(dims) <= max_rank, rank_limit);
  require(order.empty() || order.size() == dims.size(), "TFLite's operator has another rank");
  require(!dims.empty() || call.has_output_shapes(),
          "the parser reads a scalar as [1], which may be valid where the scalar is not");
  std::vector<lite::Input>& inputs = plan_.model.inputs;
  plan_.sources.push_back({static_cast<int>(inputs.size()), index, dims, order});
  inputs.push_back({role, type_of(call, call.input(index)->dtype), permuted(dims, order)});
  return *this;
}

Planner& Planner::operand(int index, const Dims& order) {
  const bool is_wanted = chose("constants", "all") || (index > 0 && chose("constants", "weights"));
  // CreateConstTensor, in TfLiteParser.cpp, has no 16-bit constants.
  const bool is_constant = is_wanted && call.input(index)->dtype != DType::i16;
  return add(is_constant ? lite::CONSTANT : lite::FED, index, order);
}

Planner& Planner::operands() {
  for (int index = 0; index < call.input_count(); ++index) operand(index);
  return *this;
}

Planner& Planner::weights(int index, const Dims& order) {
  return has_input(index) ? add(lite::CONSTANT, index, order) : *this;
}

Planner& Planner::parameter(const Dims& shape, Dims values) {
  // The parser has no INT64. No dim comes near the limits, so a clamped value means the same.
  for (std::int64_t& value : values) value = std::clamp<std::int64_t>(value, INT32_MIN, INT32_MAX);
  plan_.model.inputs.push_back({lite::PARAMETER, lite::INT32, shape, nullptr, std::move(values)});
  return *this;
}

Plan Planner::outputs(int count) {
  const bool has_shapes = call.has_output_shapes();
  plan_.gives_scalar = has_shapes && call.output(0).shape.empty();
  // We declare the oracle's shape, and the library checks it against its own inference. A scalar
  // cannot be declared, since the parser takes an empty shape for a missing one.
  const bool infers = chose("armnn_shapes", "inferred") || !has_shapes || plan_.gives_scalar;
  for (int index = 0; index < count; ++index) {
    const Dims declared = infers ? Dims() : dims_of(call.output(index).shape);
    plan_.model.outputs.push_back(
        {type_of(call, call.output(0).dtype),
         plan_.gives_nhwc && !infers ? permuted(declared, to_nhwc) : declared});
  }
  const bool imports = chose("armnn_buffers", "imported");
  plan_.settings = {.parser_infers_shapes = infers,
                    .optimizer_imports = chose("armnn_optimizer", "import"),
                    .optimizer_debugs = chose("armnn_optimizer", "debug"),
                    .imports_inputs = imports,
                    // LoadedNetwork's constructor exports only from a layer with one output.
                    .exports_outputs = imports && count == 1};
  return std::move(plan_);
}

Plan Planner::nhwc_output() {
  plan_.gives_nhwc = true;
  return outputs();
}

}  // namespace kernels::arm_nn

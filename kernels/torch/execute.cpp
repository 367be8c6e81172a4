#include "kernels/torch/execute.hpp"

#include <ATen/EmptyTensor.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <c10/core/CPUAllocator.h>

#include <algorithm>
#include <shapefuzz/backend.hpp>

namespace kernels::pytorch {
namespace {

c10::ScalarType scalar_type_of(DType dtype) {
  switch (dtype) {
    case DType::f16: return c10::kHalf;
    case DType::bf16: return c10::kBFloat16;
    case DType::f32: return c10::kFloat;
    case DType::f64: return c10::kDouble;
    case DType::i8: return c10::kChar;
    case DType::i16: return c10::kShort;
    case DType::i32: return c10::kInt;
    case DType::i64: return c10::kLong;
    case DType::u8: return c10::kByte;
    case DType::u16: return c10::kUInt16;
    case DType::u32: return c10::kUInt32;
    case DType::u64: return c10::kUInt64;
    case DType::boolean: return c10::kBool;
    case DType::f8e4m3: return c10::kFloat8_e4m3fn;
    case DType::f8e5m2: return c10::kFloat8_e5m2;
    case DType::f8e8m0: return c10::kFloat8_e8m0fnu;
    case DType::i4:
    case DType::u4:
    case DType::f4e2m1: shapefuzz::stop_run("PyTorch has no tensors of 4-bit elements; use u8");
  }
  __builtin_unreachable();
}

c10::IntArrayRef as_array(shapefuzz::Ints values) { return {values.begin(), values.end()}; }

// Wraps our memory as a tensor. Its storage is resizable, like any other tensor's, and a resize
// moves it to memory from PyTorch's allocator.
at::Tensor borrow(const TensorView& view, Device device) {
  const c10::IntArrayRef shape = as_array(view.shape);
  const c10::IntArrayRef strides = as_array(view.strides);
  const c10::ScalarType type = scalar_type_of(view.dtype);
  if (device == Device::meta) return at::detail::empty_strided_meta(shape, strides, type);
  c10::Storage storage(c10::Storage::use_byte_size_t(),
                       at::detail::computeStorageNbytes(shape, strides, size_of(view.dtype)),
                       c10::DataPtr(view.data, c10::DeviceType::CPU), c10::GetCPUAllocator(), true);
  at::Tensor tensor = at::detail::make_tensor<c10::TensorImpl>(
      std::move(storage), c10::DispatchKeySet(c10::DispatchKey::CPU),
      c10::scalarTypeToTypeMeta(type));
  tensor.unsafeGetTensorImpl()->set_sizes_and_strides(shape, strides);
  return tensor;
}

class Run {
 public:
  explicit Run(const Program& program)
      : program_(program),
        inputs_(program.call.input_count()),
        outputs_(program.call.output_count()) {}

  // Runs the steps and fills `answers`, or returns PyTorch's error.
  std::optional<Refusal> attempt() {
    try {
      results_.reserve(program_.steps().size());
      for (const Step& step : program_.steps()) results_.push_back(results_of(step));
      if (const auto& seed = program_.seed())
        tensor_of(seed->result).backward(tensor_of(seed->gradient));
      for (const Value& value : program_.answers()) answers.push_back(tensor_of(value));
      return std::nullopt;
    } catch (const c10::NotImplementedError& error) {
      return Refusal{true, error.what_without_backtrace()};
    } catch (const c10::Error& error) {
      return Refusal{false, error.what_without_backtrace()};
    } catch (const std::exception& error) {
      // Python gets these as RuntimeError too.
      return Refusal{false, error.what()};
    }
  }

  // These overloads convert each alternative of an Argument for the dispatcher.
  c10::IValue operator()(None /*none*/) { return {}; }
  c10::IValue operator()(const Value& value) { return tensor_of(value); }
  c10::IValue operator()(const Values& values) {
    c10::List<at::Tensor> list;
    for (const Value& value : values) list.push_back(tensor_of(value));
    return list;
  }
  c10::IValue operator()(const OptionalValues& values) {
    c10::List<std::optional<at::Tensor>> list;
    for (const std::optional<Value>& value : values)
      list.push_back(value ? std::optional(tensor_of(*value)) : std::nullopt);
    return list;
  }
  c10::IValue operator()(DType dtype) { return scalar_type_of(dtype); }
  c10::IValue operator()(MemoryFormat format) {
    return format == MemoryFormat::channels_last ? c10::MemoryFormat::ChannelsLast
                                                 : c10::MemoryFormat::ChannelsLast3d;
  }
  c10::IValue operator()(SameDevice /*device*/) {
    return c10::Device(program_.device == Device::cpu ? c10::kCPU : c10::kMeta);
  }
  c10::IValue operator()(const auto& plain) { return plain; }

  std::vector<at::Tensor> answers;

 private:
  at::Tensor tensor_of(const Value& value) {
    if (value.source == Value::Source::step) {
      const c10::IValue& result = results_[value.index].at(value.part.value_or(0));
      return result.isTensor() ? result.toTensor() : at::Tensor();
    }
    if (value.source == Value::Source::gradient)
      return tensor_of({Value::Source::input, value.index}).grad();
    // Wrap each input and output only once, so that we see a resize, and PyTorch can tell when
    // `out` is an input.
    const bool is_input = value.source == Value::Source::input;
    at::Tensor& tensor = (is_input ? inputs_ : outputs_)[value.index];
    Call& call = program_.call;
    if (tensor.defined()) return tensor;
    tensor =
        borrow(is_input ? *call.input(value.index) : call.output(value.index), program_.device);
    if (is_input && program_.needs_gradient(value.index)) tensor.set_requires_grad(true);
    return tensor;
  }

  torch::jit::Stack results_of(const Step& step) {
    const std::vector<c10::Argument>& parameters = step.op->handle->schema().arguments();
    torch::jit::Stack stack;
    stack.reserve(parameters.size());
    for (const Argument& argument : step.arguments) stack.push_back(std::visit(*this, argument));
    while (stack.size() < parameters.size()) {
      const c10::Argument& parameter = parameters[stack.size()];
      const auto given = std::ranges::find(step.keywords, std::string_view(parameter.name()),
                                           &Keywords::value_type::first);
      stack.push_back(given != step.keywords.end() ? std::visit(*this, given->second)
                                                   : parameter.default_value().value());
    }
    step.op->handle->callBoxed(stack);
    if (stack.size() != 1 || !stack.front().isTensorList()) return stack;
    return stack.front().toListRef().vec();
  }

  const Program& program_;
  std::vector<at::Tensor> inputs_;
  std::vector<at::Tensor> outputs_;
  std::vector<torch::jit::Stack> results_;
};

void deliver(const Program& program, int index, const at::Tensor& theirs) {
  Call& call = program.call;
  const std::string number = std::to_string(index);
  if (!theirs.defined()) call.reject(("result " + number + " is None").c_str());
  call.set_output_shape(index, {theirs.sizes().data(), theirs.dim()});
  const TensorView& ours = call.output(index);
  if (!program.has_valid_shapes()) return;
  if (theirs.scalar_type() != scalar_type_of(ours.dtype)) {
    call.reject(("result " + number + " is " + c10::toString(theirs.scalar_type()) + ", not " +
                 name_of(ours.dtype))
                    .c_str());
  }
  if (program.device == Device::meta || ours.elements == 0) return;
  if (theirs.const_data_ptr() == ours.data && theirs.strides() == as_array(ours.strides)) return;
  if (theirs.is_contiguous() && !program.runs_in_place()) {
    std::memcpy(ours.data, theirs.const_data_ptr(), bytes_of(ours));
  } else {
    borrow(ours, Device::cpu).copy_(theirs.clone());
  }
}

}  // namespace

std::optional<Refusal> execute(const Program& program) {
  Run run(program);
  if (std::optional<Refusal> refusal = run.attempt()) return refusal;
  for (int index = 0; index < run.answers.size(); ++index)
    deliver(program, index, run.answers[index]);
  return std::nullopt;
}

bool is_refused(const Program& program) { return Run(program).attempt().has_value(); }

}  // namespace kernels::pytorch

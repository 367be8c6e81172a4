#include "kernels/mxnet/backend.hpp"

#include "kernels/mxnet/c_api.hpp"
#include "kernels/mxnet/hooks.hpp"
#include "kernels/mxnet/messages.hpp"
#include "kernels/mxnet/python.hpp"

namespace kernels::mxnet {
namespace {

using shapefuzz::Call;

[[noreturn]] void leave(Call& call, const Refusal& refusal) {
  const std::string gist = gist_of(refusal.what());
  if (states_a_limit(gist)) call.unsupported(gist.c_str());
  call.reject(gist.c_str());
}

std::vector<Array> inputs_of(Call& call, const Invocation& invocation, const Settings& settings) {
  std::vector<Array> inputs;
  for (const int position : invocation.inputs(call))
    inputs.push_back((settings.copies ? copy_of : borrow)(*call.input(position)));
  if (inputs.size() > 1 && !settings.index_type.empty())
    inputs[1] = invoke({"Cast", {word("dtype", settings.index_type)}}, {inputs[1]}).front();
  return inputs;
}

// Returns the arrays to write to, or none if the library is to allocate them.
std::vector<Array> outputs_of(Call& call, const Array& first_input, const Settings& settings) {
  // MXNet knows that it works in place only by getting the same handle twice.
  if (is_in_place(call)) return {first_input};
  if (!settings.gives_outputs(call)) return {};
  std::vector<Array> outputs(call.output_count());
  for (int index = 0; index < call.output_count(); ++index)
    outputs[index] = borrow(call.output(index));
  return outputs;
}

void collect(Call& call, int index, const Array& output) {
  const void* data = data_of(output);
  if (data == call.output(index).data) return;
  const DimList shape = shape_of(output);
  call.set_output_shape(index, shape);
  if (call.has_output_shapes()) hand_over(call, index, shape, data, bytes_of(call.output(index)));
}

}  // namespace

OperatorBackend::OperatorBackend(Describe describe, Variants variants)
    : describe_(std::move(describe)), variants_(variants) {
  variants_.onednn = variants_.onednn && has_onednn();
}

std::string OperatorBackend::varying() const {
  std::string text = "varying threads=1|3";
  // oneDNN's primitives are cached, and each is made for one count of threads.
  if (variants_.onednn) text += " per_process, onednn=on|off per_process, arrays=dlpack|own";
  if (variants_.accumulation) text += ", safe_accumulation=0|1";
  if (variants_.index_type) text += ", index_type=given|float32|float64";
  return text;
}

Settings OperatorBackend::settings_of(Call& call) const {
  const auto is = [&](const char* name, std::string_view value) {
    return call.attr_text(name) == value;
  };
  Settings settings{.threads = call.attr<int>("threads")};
  if (variants_.onednn) {
    settings.environment.emplace_back("MXNET_MKLDNN_ENABLED", is("onednn", "on") ? "1" : "0");
    settings.copies = is("arrays", "own");
  }
  if (variants_.accumulation) {
    settings.environment.emplace_back("MXNET_SAFE_ACCUMULATION",
                                      call.attr("safe_accumulation") != 0 ? "1" : "0");
  }
  if (variants_.index_type && !is("index_type", "given"))
    settings.index_type = call.attr_text("index_type").c_str();
  return settings;
}

void OperatorBackend::run(Call& call) {
  const Invocation invocation = describe_(call);
  const Settings settings = settings_of(call);
  const FreshScratch scratch;
  try {
    apply(settings);
    const std::vector<Array> inputs = inputs_of(call, invocation, settings);
    const std::vector<Array> outputs =
        invoke(invocation, inputs, outputs_of(call, inputs.front(), settings));
    // oneDNN may leave an input in another layout. Reading its data restores the layout, so that
    // the input does not look modified.
    for (const Array& input : inputs) data_of(input);
    for (int index = 0; index < call.output_count(); ++index) collect(call, index, outputs[index]);
  } catch (const Refusal& refusal) {
    leave(call, refusal);
  }
}

void OperatorBackend::infer_shapes(Call& call) {
  const Invocation invocation = describe_(call);
  std::vector<shapefuzz::Ints> shapes;
  for (const int position : invocation.inputs(call)) shapes.push_back(call.input(position)->shape);
  try {
    apply(settings_of(call));
    const std::vector<DimList> outputs = infer(invocation, shapes);
    for (int index = 0; index < call.output_count(); ++index)
      call.set_output_shape(index, outputs[index]);
  } catch (const Refusal& refusal) {
    leave(call, refusal);
  }
}

const char* OperatorBackend::version() {
  static const std::string text = "MXNet " + version_number();
  return text.c_str();
}

void OperatorBackend::write_call(Call& call, shapefuzz::NativeCall& source) {
  source = python_run(call, describe_(call), settings_of(call));
}

void OperatorBackend::write_inference(Call& call, shapefuzz::NativeCall& source) {
  source = python_inference(call, describe_(call), settings_of(call));
}

void warm_up() {
  start_library();
  float value = 0;
  const FreshScratch scratch;
  // This operator requests scratch space. It reads none of the settings that MXNet caches on first
  // use, which each worker must still be able to choose.
  invoke({"_np_sum"}, {borrow({.elements = 1, .data = &value})});
}

}  // namespace kernels::mxnet

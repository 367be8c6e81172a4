#include "kernels/armnn/backend.hpp"

#include <armnn/Version.hpp>
#include <iostream>

#include "kernels/armnn/reproducer.hpp"
#include "kernels/armnn/standalone/network.hpp"

namespace kernels::arm_nn {
namespace {

// The runtime is never destroyed, since its destructor would run after the library's registry of
// backends is gone.
armnn::IRuntime& runtime() {
  static armnn::IRuntime* const kept = armnn::IRuntime::CreateRaw({});
  return *kept;
}

// Owns guarded temporaries, for tensors that the library needs in another layout than the case's.
class Scratch {
 public:
  void* allocate(lite::Type type, const Dims& shape) {
    // RefTensorHandle::Import requires this alignment.
    constexpr std::size_t alignment = sizeof(std::size_t);
    const auto count = static_cast<std::size_t>(lite::count_of(shape));
    void* memory = shapefuzz::allocate_guarded(count * element_size(type), alignment);
    if (memory == nullptr) throw std::bad_alloc();
    return blocks_.emplace_back(memory, shapefuzz::free_guarded).get();
  }

 private:
  std::vector<std::unique_ptr<void, void (*)(void*)>> blocks_;
};

void attach_data(Call& call, Plan& plan, Scratch& scratch) {
  for (const Source& source : plan.sources) {
    lite::Input& input = plan.model.inputs[source.model_input];
    input.data = call.input(source.case_input)->data;
    if (source.order.empty()) continue;
    input.data = permute(input.type, source.shape, source.order, input.data,
                         scratch.allocate(input.type, input.shape));
  }
}

void run_network(Call& call, const Plan& plan, Scratch& scratch) {
  lite::Network network(runtime(), plan.model, plan.settings);
  const lite::Type type = plan.model.outputs.front().type;
  std::vector<void*> buffers;
  for (int index = 0; index < std::ssize(plan.model.outputs); ++index) {
    const Dims shape = network.output_shape(index);
    // An invalid Split has only one output in the case.
    const bool is_in_case = index < call.output_count();
    if (is_in_case) {
      call.set_output_shape(index, plan.gives_nhwc ? permuted(shape, to_nchw)
                                   : plan.gives_scalar && shape == Dims{1} ? Dims()
                                                                           : shape);
    }
    buffers.push_back(is_in_case && !plan.gives_nhwc ? call.output(index).data
                                                     : scratch.allocate(type, shape));
  }
  network.run(buffers);
  if (plan.gives_nhwc)
    permute(type, network.output_shape(0), to_nchw, buffers.front(), call.output(0).data);
}

// Strips types and source locations from an error message. Findings are grouped by the message, so
// one refusal must always read the same.
std::string gist_of(std::string_view message) {
  constexpr std::string_view reason = "(reason: ";
  if (const std::size_t at = message.find(reason); at != std::string_view::npos)
    message.remove_prefix(at + reason.size());
  for (const std::string_view tail : {"\n", " at function", "), falling back"})
    message = message.substr(0, message.find(tail));
  return std::string(message);
}

}  // namespace

Plan OperatorBackend::plan_for(Call& call) const {
  Planner planner(call);
  return translate_(planner);
}

// Arm NN's headers give only the version of its interface, and not of the release.
const char* OperatorBackend::version() {
  return ARMNN_MAJOR_VERSION == 22 ? "Arm NN 20.08" : "Arm NN with interface " ARMNN_VERSION;
}

void OperatorBackend::run(Call& call) {
  if (!runtime().GetDeviceSpec().GetSupportedBackends().contains(armnn::Compute::CpuRef))
    shapefuzz::stop_run("Arm NN has no CpuRef backend; on Debian, run ./dev build armnn");
  Plan plan = plan_for(call);
  Scratch scratch;
  attach_data(call, plan, scratch);
  try {
    run_network(call, plan, scratch);
  } catch (const std::exception& error) {
    call.reject(gist_of(error.what()).c_str());
  }
}

void OperatorBackend::write_call(Call& call, shapefuzz::NativeCall& source) {
  source = reproducer_of(plan_for(call), call.has_output_shapes());
}

void warm_up() {
  // Silence std::cout, to which debug layers print every tensor.
  std::cout.setstate(std::ios::failbit);
  runtime();
}

}  // namespace kernels::arm_nn

// Registers Python's kernels, and lets Python say how a call ends.

#include <unistd.h>

#include <csignal>
#include <cstring>
#include <deque>

#include "fuzzers/worker/serve.hpp"
#include "targets/python/bridge/bridge.hpp"
#include "targets/python/bridge/description.hpp"
#include "targets/python/bridge/host_device.hpp"
#include "tritonsim/simulator.hpp"

namespace shapefuzz::python {
namespace {

// Python's faulthandler prints its stack on this signal.
constexpr int stack_signal = SIGUSR2;

HostDevice device;

struct PythonKernel {
  int number = 0;
  std::string name;
  std::string signature;
  std::string file;
  std::string versions;
};

template <Callbacks::OnCase Callbacks::* Function>
void call_with_case(void* user, shapefuzz_call* handle) {
  state().observer->interpreting(work_per_python_call);
  state().call = &static_cast<GuardedCall&>(Call::of(handle));
  call_back(state().callbacks.*Function, static_cast<PythonKernel*>(user)->number,
            describe_call(*state().call));
}

// The simulator's line comes first, in the form in which faulthandler prints a frame.
void print_stack() {
  if (const tritonsim::Site* site = tritonsim::running_site()) {
    const Text text =
        printed("\n  File \"%s\", line %d in kernel\n", site->file.c_str(), site->line);
    write(STDERR_FILENO, text.data(), std::strlen(text.data()));
  }
  raise(stack_signal);
}

FailureKind failure_kind_named(const std::string& name) {
  const std::vector<std::string> names = failure_kind_names();
  return static_cast<FailureKind>(std::ranges::find(names, name) - names.begin());
}

}  // namespace

State& state() {
  static State the_state;
  return the_state;
}

void call_back(Callbacks::OnCase function, int kernel, const std::string& description) {
  function(kernel, description.c_str());
  state().call = nullptr;
  if (state().kept) std::rethrow_exception(std::exchange(state().kept, nullptr));
}

SHAPEFUZZ_FOR_PYTHON void shapefuzz_python_serve(const Callbacks* callbacks) {
  state().callbacks = *callbacks;
  const auto load = [&](CrashHandler& handler) {
    state().observer = &handler;
    state().device_call.monitor = &handler;
    handler.print_before_dying(print_stack);
    callbacks->load();
    return LoadedTargets{take_registered_targets()};
  };
  serve(load,
        {callbacks->before_fork, callbacks->after_fork_in_parent, callbacks->after_fork_in_child});
}

SHAPEFUZZ_FOR_PYTHON void shapefuzz_python_register(const char* name, const char* signature,
                                                    const char* file, int line,
                                                    const char* versions, bool has_device,
                                                    bool has_reference) {
  static std::deque<PythonKernel> kernels;
  PythonKernel& kernel = kernels.emplace_back(
      PythonKernel{static_cast<int>(kernels.size()), name, signature, file, versions});
  shapefuzz_target target = {
      .name = kernel.name.c_str(),
      .signature = kernel.signature.c_str(),
      .file = kernel.file.c_str(),
      .line = line,
      .user = &kernel,
      .run = call_with_case<&Callbacks::run>,
      .is_plain_function = [](void*) { return false; },
      .version = [](void* user) { return static_cast<PythonKernel*>(user)->versions.c_str(); },
      .write_call = call_with_case<&Callbacks::write_call>};
  if (has_device) target.device = [](void*) -> void* { return static_cast<Device*>(&device); };
  if (!has_reference) return shapefuzz_register_target(&target);
  register_with_reference(target,
                          {target.file, line, std::bind_front(run_reference, kernel.number)});
}

SHAPEFUZZ_FOR_PYTHON void shapefuzz_python_attach_simulator(Device* simulator) {
  device.attach(*simulator);
}

// Ends the run with exit status 2.
SHAPEFUZZ_FOR_PYTHON void shapefuzz_python_stop(const char* why) {
  state().observer->cannot_continue(why);
}

// Ends the call with a failure of that kind. `rejected-valid` stands for any refusal. A line of 0
// means that there is no site.
SHAPEFUZZ_FOR_PYTHON void shapefuzz_python_end(const char* kind_name, const char* message,
                                               const char* file, int line, const char* function) {
  const FailureKind kind = failure_kind_named(kind_name);
  CallEnding ending{
      kind == FailureKind::rejected_valid ? CallEnding::How::rejected : CallEnding::How::failed,
      kind, message};
  if (line > 0) ending.sites.push_back({function, file, line});
  state().call->record_ending(std::move(ending));
}

SHAPEFUZZ_FOR_PYTHON void shapefuzz_python_note(const char* note) {
  if (state().call != nullptr) state().call->add_note(note);
}

SHAPEFUZZ_FOR_PYTHON void shapefuzz_python_poison(std::byte* data, int64_t bytes, const char* file,
                                                  int line, const char* function) {
  if (state().call == nullptr) return;
  const std::uint16_t poison = state().call->poison_for(
      {{function, file, line}, "memory that this line allocates, and that is never set"});
  if (SparseRun* run = state().call->sparse_run()) {
    run->fill(data, bytes, &poison, sizeof poison);
    return run->note_unset(data, bytes);
  }
  fill_with({data, static_cast<std::size_t>(bytes)}, poison);
}

SHAPEFUZZ_FOR_PYTHON bool shapefuzz_python_begin_compiling(int cost) {
  return keeping_exceptions([&] { state().observer->begin_compiling(cost); });
}

SHAPEFUZZ_FOR_PYTHON void shapefuzz_python_end_compiling() { state().observer->end_compiling(); }

SHAPEFUZZ_FOR_PYTHON void shapefuzz_python_give_source(const char* heading, const char* body) {
  shapefuzz_give_source(state().call->handle(), heading, body, "");
}

}  // namespace shapefuzz::python

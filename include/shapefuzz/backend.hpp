// Registers code under test from C++, by way of <shapefuzz/c_api.h>. SHAPEFUZZ_KERNEL covers a
// single kernel. A library's adapter implements Backend once, and registers a target for each
// operator.
#pragma once

#include <cstddef>

#include <shapefuzz/c_api.h>

#include <shapefuzz/call.hpp>
#include <shapefuzz/device.hpp>

namespace shapefuzz {

struct NativeCall;

// Runs the code under test on one case at a time.
class Backend {
 public:
  virtual void run(Call& call) = 0;
  // Returns the device that holds the tensors, or null if they are in host memory.
  virtual Device* device() { return nullptr; }
  // Whether `run` only calls a function on host memory, so that a forked process can run it too.
  virtual bool is_plain_function() { return false; }

  // Returns a real library's name and version, such as "ONNX Runtime 1.24.2".
  virtual const char* version() { return ""; }
  // Called only for a target that register_backend_inference has named.
  virtual void infer_shapes(Call& /*call*/) {}
  // These write, as source code for a reproducer, what `run` and shape inference do with this case.
  // Neither may run the operator, since the case is one that fails.
  virtual void write_call(Call& /*call*/, NativeCall& /*source*/) {}
  virtual void write_inference(Call& /*call*/, NativeCall& /*source*/) {}

 protected:
  ~Backend() = default;
};

// An operator in a user's shared library, which a bundled backend loads and calls.
struct HostedOperator {
  const char* host = "";
  const char* library = "";
  const char* name = "";
};

// Declares a target. The strings and the backend must last as long as the program.
struct TargetDeclaration {
  const char* name = "";
  const char* signature = "";
  const char* file = "";
  int line = 0;
  // Set exactly one of these two.
  Backend* backend = nullptr;
  HostedOperator hosted = {};
};

using CallFunction = void (*)(Call&);

// Converts a declaration to the struct of <shapefuzz/c_api.h>, with the backend as its `user`.
inline shapefuzz_target c_target_of(const TargetDeclaration& declared) {
  shapefuzz_target target = {};
  target.name = declared.name;
  target.signature = declared.signature;
  target.file = declared.file;
  target.line = declared.line;
  target.host = declared.hosted.host;
  target.hosted_library = declared.hosted.library;
  target.hosted_name = declared.hosted.name;
  if (declared.backend == nullptr) return target;
  target.user = declared.backend;
  target.run = [](void* user, shapefuzz_call* call) {
    static_cast<Backend*>(user)->run(Call::of(call));
  };
  target.is_plain_function = [](void* user) {
    return static_cast<Backend*>(user)->is_plain_function();
  };
  target.device = [](void* user) -> void* { return static_cast<Backend*>(user)->device(); };
  target.version = [](void* user) { return static_cast<Backend*>(user)->version(); };
  return target;
}

// Call these from static initializers. They return true, so that a constant can hold the result.
inline bool register_target(const TargetDeclaration& declared) {
  const shapefuzz_target target = c_target_of(declared);
  shapefuzz_register_target(&target);
  return true;
}

// Adds shape inference to a target. `infer` reads only shapes and attributes, and calls set_shape
// for every output, or reject.
inline bool register_shape_inference(const char* target, CallFunction infer) {
  const auto run = [](void* user, shapefuzz_call* call) {
    reinterpret_cast<CallFunction>(user)(Call::of(call));
  };
  shapefuzz_register_inference(target, run, reinterpret_cast<void*>(infer), false);
  return true;
}

// register_backend_inference() uses the target's Backend::infer_shapes instead. Partial inference
// may leave an output's shape unknown, and leave invalid shapes for the kernel to refuse.
enum class Inference : std::uint8_t { complete, partial };
inline bool register_backend_inference(const char* target, Inference inference) {
  const auto run = [](void* user, shapefuzz_call* call) {
    static_cast<Backend*>(user)->infer_shapes(Call::of(call));
  };
  shapefuzz_register_inference(target, run, nullptr, inference == Inference::partial);
  return true;
}

// Ends the run with exit status 2, for trouble that is not a fault of the code under test.
[[noreturn]] void stop_run(const char* why);

// Allocates memory for a library's allocator hook, on any thread, or returns null if there is none.
// During a call the memory is guarded and poisoned like an output. At other times, or if too much
// is in use, it comes from malloc. `readable_after` is for a library whose own allocator adds bytes
// that its kernels may read.
void* allocate_guarded(std::size_t bytes, std::size_t alignment, std::size_t readable_after = 0);
void free_guarded(void* memory);

}  // namespace shapefuzz

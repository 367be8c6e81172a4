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

class Backend {
 public:
  virtual void run(Call& call) = 0;
  // Null if tensors are in host memory.
  virtual Device* device() { return nullptr; }
  // Whether `run` only calls a function on host memory, so that a forked process can run it too.
  virtual bool is_plain_function() { return false; }

  // "ONNX Runtime 1.24.2", for a real library.
  virtual const char* version() { return ""; }
  // Called only for a target that register_backend_inference has named.
  virtual void infer_shapes(Call& /*call*/) {}
  // For a library's reproducers: what `run` and shape inference do with this case, as source code.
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

// The strings and the backend must outlive the program.
struct TargetDeclaration {
  const char* name = "";
  const char* signature = "";
  const char* file = "";
  int line = 0;
  // One or the other.
  Backend* backend = nullptr;
  HostedOperator hosted = {};
};

using CallFunction = void (*)(Call&);

// The target as the C boundary takes it. Its `user` is the backend.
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

// `infer` calls set_shape for every output, or reject. It reads shapes and attributes only.
inline bool register_shape_inference(const char* target, CallFunction infer) {
  const auto run = [](void* user, shapefuzz_call* call) {
    reinterpret_cast<CallFunction>(user)(Call::of(call));
  };
  shapefuzz_register_inference(target, run, reinterpret_cast<void*>(infer), false);
  return true;
}

// The same, by the target's Backend. Partial inference may leave an output's shape unknown, and
// leave invalid shapes for the kernel to refuse.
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

// For a library's allocator hook, on any thread. During a call the memory is guarded and poisoned
// as an output is; at other times, or if too much is in use, it is malloc's. `readable_after` is
// for a library whose own allocator adds bytes that its kernels may read. Null if there is no
// memory.
void* allocate_guarded(std::size_t bytes, std::size_t alignment, std::size_t readable_after = 0);
void free_guarded(void* memory);

}  // namespace shapefuzz

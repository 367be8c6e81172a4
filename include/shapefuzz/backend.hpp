// How code under test makes itself known to the engine. SHAPEFUZZ_KERNEL covers a single kernel;
// a library's adapter implements Backend once and registers a target per operator.
#pragma once

#include <cstddef>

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
using HostFunction = Backend& (*)(const TargetDeclaration&);

// Call these from static initializers. They return true, so that a constant can hold the result.
bool register_target(const TargetDeclaration& target);
// `infer` calls set_shape for every output, or reject. It reads shapes and attributes only.
bool register_shape_inference(const char* target, CallFunction infer);
// The same, by the target's Backend. Partial inference promises only its best: it may leave an
// output's shape unknown, and leave invalid shapes for the kernel to refuse.
enum class Inference : std::uint8_t { complete, partial };
bool register_backend_inference(const char* target, Inference inference);
// `open` is called for each hosted operator of a module that is loaded after this one.
bool register_host(HostFunction open);

// Ends the run with exit status 2, for trouble that is not a fault of the code under test.
[[noreturn]] void stop_run(const char* why);

// For a library's allocator hook, on any thread. During a call the memory is guarded and poisoned
// as an output is; at other times, or if too much is in use, it is malloc's. `readable_after` is
// for a library whose own allocator adds bytes that its kernels may read. Null if there is no
// memory.
void* allocate_guarded(std::size_t bytes, std::size_t alignment, std::size_t readable_after = 0);
void free_guarded(void* memory);

}  // namespace shapefuzz

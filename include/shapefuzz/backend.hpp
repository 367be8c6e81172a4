// How code under test makes itself known to the engine. SHAPEFUZZ_KERNEL covers a single kernel;
// a library's adapter implements Backend once and registers a target per operator.
#pragma once

#include <shapefuzz/call.hpp>
#include <shapefuzz/device.hpp>

namespace shapefuzz {

class Backend {
 public:
  virtual void run(Call& call) = 0;
  // Null if tensors are in host memory.
  virtual Device* device() { return nullptr; }

 protected:
  ~Backend() = default;
};

// The strings and the backend must outlive the program.
struct TargetDeclaration {
  const char* name = "";
  const char* signature = "";
  const char* file = "";
  int line = 0;
  Backend* backend = nullptr;
};

using CallFunction = void (*)(Call&);

// Call these from static initializers. They return true, so that a constant can hold the result.
bool register_target(const TargetDeclaration& target);
// `infer` calls set_shape for every output, or reject. It reads shapes and attributes only.
bool register_shape_inference(const char* target, CallFunction infer);

}  // namespace shapefuzz

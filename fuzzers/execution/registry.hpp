// Collects the targets that static initializers have declared in this process.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include <shapefuzz/backend.hpp>
#include <shapefuzz/reference.hpp>

#include "oracles/contract/contract.hpp"
#include "oracles/custom/own_reference.hpp"

namespace shapefuzz {

struct ShapeInference {
  shapefuzz_function infer = nullptr;
  void* user = nullptr;
  bool is_partial = false;
};

// A ReferenceDeclaration, whose arithmetic may have state of its own.
struct OwnReference {
  const char* file = "";
  int line = 0;
  Reference arithmetic;
  void (*kernel)(Call&) = nullptr;
  ReferenceFunction check = nullptr;
};

struct RegisteredTarget : shapefuzz_target {
  std::optional<ShapeInference> inference;
  std::optional<OwnReference> reference;

  // Null if tensors are in host memory, and for a hosted operator whose host is not loaded yet.
  Device* find_device() const {
    return device == nullptr ? nullptr : static_cast<Device*>(device(user));
  }
  bool may_be_forked() const { return is_plain_function == nullptr || is_plain_function(user); }
  const char* library_version() const { return version == nullptr ? "" : version(user); }

  Capabilities capabilities() const {
    return {inference.has_value(), find_device() != nullptr, reference.has_value(),
            reference && reference->kernel != nullptr, reference && reference->check != nullptr};
  }
};

// Declares a target that brings its own reference, and so shares it with no other.
void register_with_reference(const shapefuzz_target& target, OwnReference reference);

// Returns the targets declared since the last call, so that each module's can be told apart. Throws
// Error if two have the same name, if an operator has two references, or if a reference or shape
// inference belongs to no target.
std::vector<RegisteredTarget> take_registered_targets();

// Returns the target with this name, or throws Error with a suggestion.
const RegisteredTarget& find_target(const std::vector<RegisteredTarget>& targets,
                                    std::string_view name);

}  // namespace shapefuzz

// The targets that static initializers have declared in this process.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include <shapefuzz/backend.hpp>
#include <shapefuzz/reference.hpp>

#include "oracles/contract/contract.hpp"

namespace shapefuzz {

struct RegisteredTarget : TargetDeclaration {
  std::function<void(Call&)> infer_shapes;
  bool is_inference_partial = false;

  std::optional<ReferenceDeclaration> reference;

  Capabilities capabilities() const {
    // A hosted operator is listed before its host is loaded.
    return {infer_shapes != nullptr, backend != nullptr && backend->device() != nullptr,
            reference.has_value()};
  }
};

// Those declared since the last call, so that each module's can be told apart. Throws Error if two
// have one name, if an operator has two references, or if a reference or shape inference serves no
// target.
std::vector<RegisteredTarget> take_registered_targets();

const RegisteredTarget& find_target(const std::vector<RegisteredTarget>& targets,
                                    std::string_view name);

}  // namespace shapefuzz

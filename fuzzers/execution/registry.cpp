#include "fuzzers/execution/registry.hpp"

#include <map>

namespace shapefuzz {
namespace {

struct Declared {
  std::vector<RegisteredTarget> targets;
  std::map<std::string_view, CallFunction> inferences;
};

Declared& declared() {
  static Declared all;
  return all;
}

}  // namespace

bool register_target(const TargetDeclaration& target) {
  declared().targets.push_back({target});
  return true;
}

bool register_shape_inference(const char* target, CallFunction infer) {
  declared().inferences[target] = infer;
  return true;
}

std::vector<RegisteredTarget> take_registered_targets() {
  auto [targets, inferences] = std::exchange(declared(), {});
  for (const auto& [name, infer] : inferences)
    targets[&find_target(targets, name) - targets.data()].infer_shapes = infer;
  for (const RegisteredTarget& target : targets) {
    const RegisteredTarget& first = find_target(targets, target.name);
    if (&first == &target) continue;
    fail("{}:{}: the kernel '{}' is already declared at {}:{}", target.file, target.line,
         target.name, first.file, first.line);
  }
  return targets;
}

const RegisteredTarget& find_target(const std::vector<RegisteredTarget>& targets,
                                    std::string_view name) {
  std::vector<std::string> names;
  for (const RegisteredTarget& target : targets) {
    if (target.name == name) return target;
    names.emplace_back(target.name);
  }
  fail("there is no kernel '{}'; {}", name, suggest(name, names));
}

}  // namespace shapefuzz

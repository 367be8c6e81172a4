#include "fuzzers/execution/registry.hpp"

#include <filesystem>
#include <map>

#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

struct Declared {
  std::vector<RegisteredTarget> targets;
  // A null function stands for the backend's own.
  std::map<std::string_view, std::pair<CallFunction, Inference>> inferences;
  std::vector<ReferenceDeclaration> references;
};

Declared& declared() {
  static Declared all;
  return all;
}

HostFunction host = nullptr;

std::string operator_named_in(std::string_view signature) {
  std::string name(signature.substr(0, signature.find('(')));
  std::erase_if(name, [](unsigned char letter) { return std::isspace(letter) != 0; });
  return name;
}

// Without its folder, which each file that includes a header may spell in its own way.
std::filesystem::path file_name_of(const ReferenceDeclaration& reference) {
  return std::filesystem::path(reference.file).filename();
}

// A misspelt reference would leave its kernel to the built-in operator. Only a header may hold
// spare ones, and only where every kernel has its own.
void check_is_used(const ReferenceDeclaration& reference,
                   const std::vector<RegisteredTarget>& targets) {
  std::vector<std::string> operators;
  bool is_spare = true;
  for (const RegisteredTarget& target : targets) {
    operators.push_back(operator_named_in(target.signature));
    if (operators.back() == reference.op) return;
    is_spare &= target.reference && std::string_view(target.file) != reference.file;
  }
  if (is_spare) return;
  fail("{}:{}: no kernel's signature names {}, so this reference would never be used; {}",
       reference.file, reference.line, reference.op, suggest(reference.op, operators));
}

void attach(const ReferenceDeclaration& reference, std::vector<RegisteredTarget>& targets) {
  for (RegisteredTarget& target : targets) {
    if (operator_named_in(target.signature) != reference.op) continue;
    // A header may bring one reference into several files.
    if (target.reference && (target.reference->line != reference.line ||
                             file_name_of(*target.reference) != file_name_of(reference))) {
      fail("{}:{}: {} already has a reference, at {}:{}", reference.file, reference.line,
           reference.op, target.reference->file, target.reference->line);
    }
    target.reference = reference;
  }
}

}  // namespace

bool register_reference(const ReferenceDeclaration& reference) {
  declared().references.push_back(reference);
  return true;
}

bool register_target(const TargetDeclaration& target) {
  declared().targets.push_back({target});
  return true;
}

bool register_shape_inference(const char* target, CallFunction infer) {
  declared().inferences[target] = {infer, Inference::complete};
  return true;
}

bool register_backend_inference(const char* target, Inference inference) {
  declared().inferences[target] = {nullptr, inference};
  return true;
}

bool register_host(HostFunction open) {
  host = open;
  return true;
}

void stop_run(const char* why) { fail("{}", why); }

std::vector<RegisteredTarget> take_registered_targets() {
  // First, since the host may register shape inference for it.
  for (RegisteredTarget& target : declared().targets) {
    if (target.backend == nullptr && host != nullptr) target.backend = &host(target);
  }
  auto [targets, inferences, references] = std::exchange(declared(), {});
  for (const ReferenceDeclaration& reference : references) attach(reference, targets);
  for (const ReferenceDeclaration& reference : references) check_is_used(reference, targets);
  for (const auto& [name, inference] : inferences) {
    RegisteredTarget& target = targets[&find_target(targets, name) - targets.data()];
    target.infer_shapes = inference.first;
    if (inference.first == nullptr)
      target.infer_shapes = std::bind_front(&Backend::infer_shapes, target.backend);
    target.is_inference_partial = inference.second == Inference::partial;
  }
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

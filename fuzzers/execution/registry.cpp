#include "fuzzers/execution/registry.hpp"

#include <filesystem>
#include <map>

#include <shapefuzz/c_accessors.hpp>

#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

struct Declared {
  std::vector<RegisteredTarget> targets;
  std::map<std::string_view, ShapeInference> inferences;
  std::vector<ReferenceDeclaration> references;
};

Declared& declared() {
  static Declared all;
  return all;
}

// The callback that fills in a hosted target, such as a PyTorch custom operator. Unlike the
// declarations above, it stays registered for modules that are loaded later.
std::function<void(shapefuzz_target*)> host;

std::string operator_named_in(std::string_view signature) {
  std::string name(signature.substr(0, signature.find('(')));
  std::erase_if(name, [](unsigned char letter) { return std::isspace(letter) != 0; });
  return name;
}

// The folder is left out, because files that include one header may spell its path differently.
std::filesystem::path file_name_of(const char* file) {
  return std::filesystem::path(file).filename();
}

// Throws Error if no kernel uses the reference, since a misspelt name would silently leave its
// kernel with the built-in operator. An unused reference is allowed only in a file with no kernels,
// such as a shared header, and only if every kernel has a reference of its own.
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
    if (target.reference &&
        (target.reference->line != reference.line ||
         file_name_of(target.reference->file) != file_name_of(reference.file))) {
      fail("{}:{}: {} already has a reference, at {}:{}", reference.file, reference.line,
           reference.op, target.reference->file, target.reference->line);
    }
    target.reference = {reference.file, reference.line, reference.arithmetic, reference.kernel,
                        reference.check};
  }
}

}  // namespace

bool register_reference(const ReferenceDeclaration& reference) {
  declared().references.push_back(reference);
  return true;
}

void register_with_reference(const shapefuzz_target& target, OwnReference reference) {
  shapefuzz_register_target(&target);
  declared().targets.back().reference = std::move(reference);
}

void stop_run(const char* why) { fail("{}", why); }

std::vector<RegisteredTarget> take_registered_targets() {
  // Hosted targets are filled in first, since their host may register shape inference for them.
  for (RegisteredTarget& target : declared().targets) {
    if (*target.name == '\0' || (target.run == nullptr && *target.host == '\0'))
      fail("a target with the signature '{}' needs a name and a run function", target.signature);
    if (target.run == nullptr && host != nullptr) host(&target);
  }
  auto [targets, inferences, references] = std::exchange(declared(), {});
  for (const ReferenceDeclaration& reference : references) attach(reference, targets);
  for (const ReferenceDeclaration& reference : references) check_is_used(reference, targets);
  for (const auto& [name, inference] : inferences) {
    RegisteredTarget& target = targets[&find_target(targets, name) - targets.data()];
    target.inference = inference;
    if (inference.user == nullptr) target.inference->user = target.user;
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

extern "C" void shapefuzz_register_target(const shapefuzz_target* target) {
  shapefuzz_target copy = *target;
  for (const char** text : {&copy.name, &copy.signature, &copy.file, &copy.host,
                            &copy.hosted_library, &copy.hosted_name}) {
    if (*text == nullptr) *text = "";
  }
  shapefuzz::declared().targets.push_back({copy});
}

extern "C" void shapefuzz_register_inference(const char* target, shapefuzz_function infer,
                                             void* user, bool is_partial) {
  shapefuzz::declared().inferences[target] = {infer, user, is_partial};
}

extern "C" void shapefuzz_register_host(void (*open)(void* user, shapefuzz_target* target),
                                        void* user) {
  shapefuzz::host = std::bind_front(open, user);
}

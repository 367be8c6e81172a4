#include "cudasim/lower/deferred_kernels.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "cudasim/lower/builder.hpp"

namespace shapefuzz::cudasim {
namespace {

// Kernels with this many instructions in all take about half a minute to compile together, and a
// second or two each by themselves.
constexpr std::size_t min_deferred_instructions = 1'000'000;

using Constants = llvm::SetVector<llvm::Constant*>;

// Returns the constants with every function, variable and constant that they use, at any depth.
Constants with_all_that_they_use(Constants found) {
  const auto add_operands = [&](llvm::User& user) {
    for (llvm::Value* operand : user.operands()) {
      if (auto* constant = llvm::dyn_cast_or_null<llvm::Constant>(operand)) found.insert(constant);
    }
  };
  for (std::size_t next = 0; next < found.size(); ++next) {
    add_operands(*found[next]);
    auto* function = llvm::dyn_cast<llvm::Function>(found[next]);
    if (function == nullptr) continue;
    llvm::cantFail(function->materialize());
    for (llvm::Instruction& instruction : llvm::instructions(function)) add_operands(instruction);
  }
  return found;
}

Constants used_by(llvm::Function& kernel) {
  Constants first;
  first.insert(&kernel);
  return with_all_that_they_use(first);
}

// Whether a kernel that is compiled apart would lack this, or would get a copy that goes its own
// way.
bool ties_to_the_file(const llvm::Constant* used) {
  if (const auto* function = llvm::dyn_cast<llvm::Function>(used))
    return function->isDeclaration() && function->getName().starts_with("_Z");
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(used);
  if (variable == nullptr || variable->getAddressSpace() == shared_address_space ||
      is_data_of_a_check(*variable) || variable->hasExternalWeakLinkage())
    return false;
  return variable->isDeclaration() || !variable->isConstant();
}

void erase_all_but(llvm::Module& module, const Constants& kept) {
  std::vector<llvm::GlobalValue*> unused;
  for (llvm::GlobalValue& value : module.global_values()) {
    if (!kept.contains(&value)) unused.push_back(&value);
  }
  for (llvm::GlobalValue* value : unused) {
    auto* function = llvm::dyn_cast<llvm::Function>(value);
    if (function == nullptr) continue;
    function->deleteBody();
    function->setComdat(nullptr);
  }
  llvm::cantFail(module.materializeAll());
  for (llvm::GlobalValue* value : unused) {
    value->replaceAllUsesWith(llvm::PoisonValue::get(value->getType()));
    value->eraseFromParent();
  }
}

}  // namespace

bool defer_kernels(llvm::Module& module, std::vector<KernelFunction>& kernels) {
  std::vector<KernelFunction> staying;
  std::size_t instructions = 0;
  for (const KernelFunction& kernel : kernels) {
    const Constants used = used_by(*kernel.function);
    if (llvm::any_of(used, ties_to_the_file)) {
      staying.push_back(kernel);
      continue;
    }
    for (const llvm::Constant* constant : used) {
      if (const auto* function = llvm::dyn_cast<llvm::Function>(constant))
        instructions += function->getInstructionCount();
    }
  }
  if (instructions < min_deferred_instructions) return false;

  kernels = staying;
  // The host and other files may use any variable, and the functions that are exported.
  Constants needed;
  for (const KernelFunction& kernel : kernels) needed.insert(kernel.function);
  for (llvm::GlobalValue& value : module.global_values()) {
    const bool is_variable = llvm::isa<llvm::GlobalVariable>(value);
    if (is_variable ? ties_to_the_file(&value) || !value.isDiscardableIfUnused()
                    : !value.isDeclaration() && !value.hasLocalLinkage())
      needed.insert(&value);
  }
  erase_all_but(module, with_all_that_they_use(needed));
  return true;
}

void keep_only_kernel(llvm::Module& module, std::string_view name) {
  llvm::Function* kernel = module.getFunction(name);
  erase_all_but(module, kernel == nullptr ? Constants() : used_by(*kernel));
}

}  // namespace shapefuzz::cudasim

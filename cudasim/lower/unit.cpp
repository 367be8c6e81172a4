// Places a file's variables, and builds the tables of abi.hpp that describe it to the runtime.

#include <llvm/Demangle/Demangle.h>

#include <map>
#include <stdexcept>

#include "cudasim/abi.hpp"
#include "cudasim/lower/builder.hpp"
#include "cudasim/lower/steps.hpp"

namespace shapefuzz::cudasim {
namespace {

using llvm::Constant;
using llvm::GlobalValue;
using llvm::GlobalVariable;

// Returns the variable's name without its scope, such as "tile" for `kernel<float>(float*)::tile`.
std::string short_name(const GlobalVariable& variable) {
  const std::string name = llvm::demangle(variable.getName());
  const std::size_t scope = name.rfind("::");
  return scope == std::string::npos ? name : name.substr(scope + 2);
}

// Returns every function, alias and constant that uses the variable, directly or through another.
llvm::SmallPtrSet<llvm::Value*, 16> dependents_of(GlobalVariable& variable) {
  llvm::SmallPtrSet<llvm::Value*, 16> found;
  for (std::vector<llvm::Value*> pending = {&variable}; !pending.empty();) {
    llvm::Value* value = pending.back();
    pending.pop_back();
    for (llvm::User* user : value->users()) {
      auto* instruction = llvm::dyn_cast<llvm::Instruction>(user);
      llvm::Value* dependent = instruction != nullptr ? instruction->getFunction() : user;
      if (found.insert(dependent).second) pending.push_back(dependent);
    }
  }
  return found;
}

class UnitBuilder {
 public:
  UnitBuilder(llvm::Module& module, const std::vector<KernelFunction>& kernels)
      : module_(module), kernels_(kernels), ir_(module.getContext()) {}

  void define(llvm::StringRef symbol, const BuildOptions& options) {
    std::vector<GlobalVariable*> variables;
    for (GlobalVariable& variable : module_.globals()) variables.push_back(&variable);
    for (GlobalVariable* variable : variables) place(*variable);

    std::vector<Constant*> entries;
    for (const auto& [function, max_threads, cluster] : kernels_) {
      std::vector<Constant*> parameters;
      for (const llvm::Argument& parameter : function->args()) {
        parameters.push_back(number(module_.getDataLayout().getTypeAllocSize(
            parameter.hasByValAttr() ? parameter.getParamByValType() : parameter.getType())));
      }
      const std::vector<Constant*>& shared = shared_[function].entries;
      const auto counted = options.registers.find(std::string_view(function->getName()));
      entries.push_back(
          record({text(function->getName()), make_thunk(*function), number(max_threads),
                  number(counted == options.registers.end() ? 0 : counted->second), table(shared),
                  number(shared.size()), table(parameters), number(parameters.size()),
                  number(cluster[0]), number(cluster[1]), number(cluster[2])}));
    }
    GlobalVariable* unit = store(record(
        {table(entries), number(entries.size()), table(variables_), number(variables_.size()),
         number(options.architecture), text(options.kernel_script), text(options.kernel_folder)}));
    unit->setLinkage(GlobalValue::ExternalLinkage);
    unit->setVisibility(GlobalValue::HiddenVisibility);
    unit->setName(symbol);
  }

 private:
  struct SharedLayout {
    std::uint64_t next_slot = first_static_slot;
    // Static variables fill the window from its end, and dynamic memory from its start.
    std::uint64_t window_used = 0;
    std::vector<Constant*> entries;
  };

  void place(GlobalVariable& variable) {
    const bool is_shared = variable.getAddressSpace() == shared_address_space;
    if (variable.isDeclaration() && (is_shared || variable.hasExternalWeakLinkage())) {
      move_to(variable, shared_address(is_shared ? dynamic_slot : empty_slot));
    } else if (variable.isDeclaration()) {
      replace(variable, module_.getOrInsertGlobal((linked_prefix + variable.getName()).str(),
                                                  variable.getValueType()));
    } else if (is_shared) {
      place_shared(variable);
    } else if (!variable.hasSanitizerMetadata() && !is_data_of_a_check(variable)) {
      place_global(variable);
    }
  }

  // Gives a __shared__ variable the first slot that is free in every kernel that uses it.
  void place_shared(GlobalVariable& variable) {
    const auto dependents = dependents_of(variable);
    // Stop exporting functions that use the variable, since other files' kernels have no slot for
    // it.
    for (llvm::GlobalAlias& alias : llvm::make_early_inc_range(module_.aliases())) {
      if (alias.hasWeakAnyLinkage() && dependents.contains(&alias)) alias.eraseFromParent();
    }
    std::vector<SharedLayout*> layouts;
    for (const KernelFunction& kernel : kernels_) {
      if (dependents.contains(kernel.function)) layouts.push_back(&shared_[kernel.function]);
    }
    std::uint64_t slot = first_static_slot;
    std::uint64_t window_used = 0;
    for (const SharedLayout* layout : layouts) {
      slot = std::max(slot, layout->next_slot);
      window_used = std::max(window_used, layout->window_used);
    }
    // Every variable is as aligned as the widest swizzle needs.
    window_used +=
        llvm::alignTo(module_.getDataLayout().getTypeAllocSize(variable.getValueType()), 1024);
    if (variable.getName() == reserved_shared_name) slot = reserved_slot;
    if (slot >= first_remote_slot) {
      throw std::runtime_error("a kernel has more __shared__ variables than can be simulated");
    }
    const std::uint64_t address = shared_address(slot, -window_used % shared_window_bytes);
    Constant* entry = record({text(short_name(variable)), number(address), size_of(variable)});
    for (SharedLayout* layout : layouts) {
      layout->next_slot = std::max(layout->next_slot, slot + 1);
      layout->window_used = window_used;
      layout->entries.push_back(entry);
    }
    move_to(variable, address);
  }

  void move_to(GlobalVariable& variable, std::uint64_t address) {
    replace(variable, llvm::ConstantExpr::getIntToPtr(number(address), ir_.getPtrTy()));
  }

  // Recreates a device variable in address space 0, since ASan guards no other, and lists it in the
  // table of variables.
  void place_global(GlobalVariable& variable) {
    Constant* contents = variable.getInitializer();
    // The host may write to a __constant__ variable.
    const bool is_constant = variable.isConstant() && !variable.isExternallyInitialized();
    auto* moved = new GlobalVariable(module_, variable.getValueType(), is_constant,
                                     GlobalValue::InternalLinkage, contents);
    moved->setAlignment(std::max(variable.getAlign().valueOrOne(), llvm::Align(16)));
    variables_.push_back(
        record({text(variable.getName()), text(short_name(variable)), moved, size_of(variable),
                number(variable.getSection() == managed_section ? 1 : 0),
                number(variable.getAddressSpace() == constant_address_space ? 1 : 0)}));
    moved->takeName(&variable);
    export_to_other_files(variable, *moved);
    replace(variable, moved);
  }

  static void replace(GlobalVariable& variable, Constant* address) {
    variable.replaceAllUsesWith(
        llvm::ConstantExpr::getPointerBitCastOrAddrSpaceCast(address, variable.getType()));
    variable.eraseFromParent();
  }

  // Builds KernelEntry::run_thread, which unpacks cudaLaunchKernel's array of argument pointers and
  // calls the kernel for one thread.
  llvm::Function* make_thunk(llvm::Function& kernel) {
    auto* thunk =
        llvm::Function::Create(llvm::FunctionType::get(ir_.getVoidTy(), {ir_.getPtrTy()}, false),
                               GlobalValue::InternalLinkage, "cudasim_thread", module_);
    thunk->addFnAttr(llvm::Attribute::DisableSanitizerInstrumentation);
    thunk->addFnAttr(llvm::Attribute::NoSanitizeCoverage);
    thunk->addFnAttr("frame-pointer", "all");
    thunk->setUWTableKind(llvm::UWTableKind::Default);
    kernel.removeFnAttr(llvm::Attribute::AlwaysInline);
    kernel.addFnAttr(llvm::Attribute::NoInline);

    ir_.SetInsertPoint(llvm::BasicBlock::Create(module_.getContext(), "", thunk));
    std::vector<llvm::Value*> arguments;
    for (const llvm::Argument& parameter : kernel.args()) {
      llvm::Value* pointer = ir_.CreateLoad(
          ir_.getPtrTy(),
          ir_.CreateConstGEP1_64(ir_.getPtrTy(), thunk->getArg(0), parameter.getArgNo()));
      arguments.push_back(parameter.hasByValAttr()
                              ? pointer
                              : ir_.CreateAlignedLoad(parameter.getType(), pointer, llvm::Align()));
    }
    ir_.CreateCall(&kernel, arguments)
        ->setAttributes(kernel.getAttributes().removeFnAttributes(module_.getContext()));
    ir_.CreateRetVoid();
    return thunk;
  }

  GlobalVariable* store(Constant* contents) {
    auto* variable = new GlobalVariable(module_, contents->getType(), true,
                                        GlobalValue::PrivateLinkage, contents);
    variable->setNoSanitizeMetadata();
    return variable;
  }
  Constant* record(llvm::ArrayRef<Constant*> fields) {
    return llvm::ConstantStruct::getAnon(module_.getContext(), fields);
  }
  Constant* table(llvm::ArrayRef<Constant*> records) { return store(record(records)); }
  Constant* number(std::uint64_t value) { return ir_.getInt64(value); }
  Constant* text(llvm::StringRef value) {
    return store(llvm::ConstantDataArray::getString(module_.getContext(), value));
  }
  Constant* size_of(const GlobalVariable& variable) {
    return number(module_.getDataLayout().getTypeAllocSize(variable.getValueType()));
  }

  llvm::Module& module_;
  const std::vector<KernelFunction>& kernels_;
  Builder ir_;
  std::map<llvm::Function*, SharedLayout> shared_;
  std::vector<Constant*> variables_;
};

}  // namespace

void define_unit(llvm::Module& module, const std::vector<KernelFunction>& kernels,
                 std::string_view symbol, const BuildOptions& options) {
  UnitBuilder(module, kernels).define(symbol, options);
}

}  // namespace shapefuzz::cudasim

// An IRBuilder that can call the runtime's hooks.
#pragma once

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <cstdint>
#include <vector>

namespace shapefuzz::cudasim {

constexpr unsigned shared_address_space = 3;

// The variable that stands for the shared memory that the driver reserves.
constexpr const char* reserved_shared_name = "memory of cooperative groups";

// The prelude puts __managed__ variables in this section.
constexpr const char* managed_section = "cudasim_managed";

// Other files know a device function or variable by its own name after this.
constexpr const char* linked_prefix = "cudasim_linked.";

// Called in place of PTX's `exit`, until lower_exits knows which function it has ended up in.
constexpr const char* exit_marker = "cudasim_exit";

class Builder : public llvm::IRBuilder<> {
 public:
  using IRBuilder::IRBuilder;

  llvm::Module& module() { return *GetInsertBlock()->getModule(); }

  // Each call keeps its own return address, by which the runtime names its source line.
  llvm::CallInst* call_hook(llvm::StringRef name, llvm::Type* result,
                            llvm::ArrayRef<llvm::Value*> arguments) {
    llvm::SmallVector<llvm::Type*> types;
    for (const llvm::Value* argument : arguments) types.push_back(argument->getType());
    llvm::CallInst* call = CreateCall(
        module().getOrInsertFunction(name, llvm::FunctionType::get(result, types, false)),
        arguments);
    call->setDoesNotThrow();
    call->setConvergent();
    call->addFnAttr(llvm::Attribute::NoMerge);
    return call;
  }

  // For a hook whose result, within one thread, depends on its arguments alone.
  llvm::CallInst* call_pure_hook(llvm::StringRef name, llvm::Type* result,
                                 llvm::ArrayRef<llvm::Value*> arguments) {
    llvm::CallInst* call = call_hook(name, result, arguments);
    call->setNotConvergent();
    call->setDoesNotAccessMemory();
    call->addFnAttr(llvm::Attribute::WillReturn);
    return call;
  }

  void stop_as_missing(const llvm::Twine& feature) {
    call_hook("cudasim_missing", getVoidTy(), {CreateGlobalString(feature.str())});
  }

  llvm::Value* constant(auto number) { return getInt32(static_cast<std::uint32_t>(number)); }

  void fence(bool device_wide) { call_hook("cudasim_fence", getVoidTy(), {constant(device_wide)}); }
  llvm::Type* tainted_type() { return llvm::StructType::get(getInt64Ty(), getInt32Ty()); }

  // Between a value of at most 64 bits and its bits in an i64.
  llvm::Value* to_bits(llvm::Value* value) {
    llvm::Type* type = value->getType();
    if (type->isPointerTy()) return CreatePtrToInt(value, getInt64Ty());
    return CreateZExt(CreateBitCast(value, integer_like(type)), getInt64Ty());
  }
  llvm::Value* from_bits(llvm::Value* bits, llvm::Type* type) {
    if (type->isPointerTy()) return CreateIntToPtr(bits, type);
    return CreateBitCast(CreateTrunc(bits, integer_like(type)), type);
  }
  static bool fits_in_bits(const llvm::Type* type) {
    const std::uint64_t width = type->getPrimitiveSizeInBits();
    return type->isPointerTy() || (width > 0 && width <= 64);
  }

  llvm::Value* load_atomic(llvm::Value* word) {
    llvm::LoadInst* load = CreateLoad(getInt64Ty(), word);
    load->setOrdering(llvm::AtomicOrdering::Monotonic);
    return load;
  }

  llvm::AllocaInst* make_local(llvm::Type* type) {
    llvm::BasicBlock& entry = GetInsertBlock()->getParent()->getEntryBlock();
    return llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
  }

  // Ends the block at the insertion point, without a terminator, and returns the rest of it.
  llvm::BasicBlock* split() {
    llvm::BasicBlock* before = GetInsertBlock();
    llvm::BasicBlock* after = before->splitBasicBlock(GetInsertPoint());
    before->getTerminator()->eraseFromParent();
    SetInsertPoint(before);
    return after;
  }
  llvm::BasicBlock* make_block() {
    return llvm::BasicBlock::Create(getContext(), "", GetInsertBlock()->getParent());
  }
  // The insertion point must be at the end of an unfinished block, and is left at one.
  void only_if(llvm::Value* condition, auto emit) {
    llvm::BasicBlock* then = make_block();
    llvm::BasicBlock* after = make_block();
    CreateCondBr(condition, then, after);
    SetInsertPoint(then);
    emit();
    CreateBr(after);
    SetInsertPoint(after);
  }

 private:
  llvm::Type* integer_like(const llvm::Type* type) {
    return getIntNTy(type->getPrimitiveSizeInBits());
  }
};

// Lets other files reach `definition`, if `declared` is not private to this one. The name is weak,
// since files that nvcc compiles apart may each have their own.
inline void offer_to_other_files(const llvm::GlobalValue& declared, llvm::GlobalValue& definition) {
  if (declared.isDeclaration() || !declared.hasExternalLinkage()) return;
  llvm::GlobalAlias::create(llvm::GlobalValue::WeakAnyLinkage, linked_prefix + definition.getName(),
                            &definition);
}

// A snapshot, which stays valid while instructions are added.
inline std::vector<llvm::Instruction*> instructions_of(llvm::Function& function) {
  std::vector<llvm::Instruction*> all;
  for (llvm::Instruction& instruction : llvm::instructions(function)) all.push_back(&instruction);
  return all;
}

// Once code has been inlined. Other functions are left only if they are recursive, or are called
// through pointers.
inline bool is_kernel(const llvm::Function& function) {
  return !function.hasFnAttribute(llvm::Attribute::AlwaysInline);
}

// Whether a pointer is known to be into a local variable or a by-value parameter.
inline bool is_local(const llvm::Value* pointer) {
  const llvm::Value* object = llvm::getUnderlyingObject(pointer, 0);
  const auto* argument = llvm::dyn_cast<llvm::Argument>(object);
  return argument != nullptr ? argument->hasByValAttr() : llvm::isa<llvm::AllocaInst>(object);
}

// Empty unless the value is a direct call.
inline llvm::StringRef callee_name(const llvm::Value* value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(value);
  return call == nullptr || call->getCalledFunction() == nullptr
             ? ""
             : call->getCalledFunction()->getName();
}

}  // namespace shapefuzz::cudasim

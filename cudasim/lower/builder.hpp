// Extends LLVM's IRBuilder with calls of the runtime's hooks, and defines the small helpers that
// the lowering steps share.
#pragma once

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <bit>
#include <cstdint>
#include <vector>

#include "cudasim/abi.hpp"
#include "cudasim/instruction.hpp"

namespace shapefuzz::cudasim {

constexpr unsigned global_address_space = 1;
constexpr unsigned shared_address_space = 3;
constexpr unsigned constant_address_space = 4;

// The name of the variable that stands for the shared memory that the driver reserves.
constexpr const char* reserved_shared_name = "memory of cooperative groups";

// headers/shapefuzz_nvcc_extras.h puts __managed__ variables in this section.
constexpr const char* managed_section = "cudasim_managed";

// A device function or variable is exported to other files under its name with this prefix, which
// keeps it apart from the host's symbol of the same name.
constexpr const char* linked_prefix = "cudasim_linked.";

// A call of this name stands for PTX's `exit` until lower_exits replaces it, after inlining.
constexpr const char* exit_marker = "cudasim_exit";

class Builder : public llvm::IRBuilder<> {
 public:
  using IRBuilder::IRBuilder;

  llvm::Module& module() { return *GetInsertBlock()->getModule(); }

  // Emits a call of the runtime function `name`. Such calls are never merged, since the runtime
  // finds the source line from the return address.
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

  // Emits a call that the optimiser may move or drop. Within one thread, the hook's result must
  // depend on its arguments alone.
  llvm::CallInst* call_pure_hook(llvm::StringRef name, llvm::Type* result,
                                 llvm::ArrayRef<llvm::Value*> arguments) {
    llvm::CallInst* call = call_hook(name, result, arguments);
    call->setNotConvergent();
    call->setDoesNotAccessMemory();
    call->addFnAttr(llvm::Attribute::WillReturn);
    return call;
  }

  // Emits a call that stops the run, if it is reached, and says that `feature` is not simulated.
  void stop_as_missing(const llvm::Twine& feature) {
    call_hook("cudasim_missing", getVoidTy(), {CreateGlobalString(feature.str())});
  }

  llvm::Value* constant(auto number) { return getInt32(static_cast<std::uint32_t>(number)); }

  llvm::Value* encoded(const Instruction& instruction) {
    return getInt64(std::bit_cast<std::uint64_t>(instruction));
  }

  // Has the runtime compute a floating-point instruction. Operands and result are bits.
  llvm::Value* compute_float(llvm::Value* instruction, llvm::ArrayRef<llvm::Value*> operands) {
    llvm::SmallVector<llvm::Value*> arguments = {instruction};
    arguments.append(operands.begin(), operands.end());
    arguments.resize(4, getInt64(0));
    return call_pure_hook("cudasim_float", getInt64Ty(), arguments);
  }

  void check_atomic(llvm::Value* pointer) {
    call_hook("cudasim_check_atomic", getVoidTy(), {to_bits(pointer)});
  }

  // Returns the bits that an atomic addition of f32 stores. In global memory it flushes subnormals.
  llvm::Value* atomic_f32_sum(llvm::Value* pointer, llvm::Value* a, llvm::Value* b) {
    const Instruction in_shared = {
        .opcode = Opcode::add, .type = Scalar::f32, .source = Scalar::f32};
    Instruction in_global = in_shared;
    in_global.add(Modifier::flush_subnormals);
    llvm::Value* is_shared = CreateIsNull(CreateLShr(to_bits(pointer), 32));
    return compute_float(CreateSelect(is_shared, encoded(in_shared), encoded(in_global)), {a, b});
  }

  void fence(Scope scope) { call_hook("cudasim_fence", getVoidTy(), {constant(scope)}); }
  // An atomic load or store carries its scope to hook_accesses in this form.
  llvm::SyncScope::ID sync_scope(Scope scope) {
    if (scope == Scope::device) return llvm::SyncScope::System;
    return getContext().getOrInsertSyncScopeID(scope == Scope::block ? "block" : "cluster");
  }
  llvm::Type* tainted_type() { return llvm::StructType::get(getInt64Ty(), getInt32Ty()); }

  // to_bits and from_bits convert between a value of at most 64 bits and an i64 that holds its
  // bits.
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

  // Keeps the sanitizers, and the tracing of comparisons, away from an instruction.
  llvm::Value* unchecked(llvm::Value* value) {
    if (auto* instruction = llvm::dyn_cast<llvm::Instruction>(value))
      instruction->setNoSanitizeMetadata();
    return value;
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
  // Emits `if (condition) { ... }`, whose body `emit` produces. The insertion point must be at the
  // end of a block with no terminator, and is left at the end of another such block.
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

// Exports `definition` to other files' device code, unless `declared` is private to this file. The
// exported name is weak, since files that nvcc compiles separately may each define it.
inline void export_to_other_files(const llvm::GlobalValue& declared,
                                  llvm::GlobalValue& definition) {
  if (declared.isDeclaration() || !declared.hasExternalLinkage()) return;
  llvm::GlobalAlias::create(llvm::GlobalValue::WeakAnyLinkage, linked_prefix + definition.getName(),
                            &definition);
}

inline void replace(llvm::Instruction& instruction, llvm::Value* value) {
  instruction.replaceAllUsesWith(value);
  instruction.eraseFromParent();
}

// Returns a copy of the list of instructions, so that a loop over it can add or erase some.
inline std::vector<llvm::Instruction*> instructions_of(llvm::Function& function) {
  std::vector<llvm::Instruction*> all;
  for (llvm::Instruction& instruction : llvm::instructions(function)) all.push_back(&instruction);
  return all;
}

// Returns whether the function is a kernel. It is valid after define_unit, for functions that get
// hooks: retarget marks them all AlwaysInline, and define_unit unmarks the kernels.
inline bool is_kernel(const llvm::Function& function) {
  return !function.hasFnAttribute(llvm::Attribute::AlwaysInline);
}

// Whether `holds` is true of every object that a pointer may come from.
inline bool all_objects_of(const llvm::Value* pointer, auto holds) {
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(pointer, objects, nullptr, 0);
  return llvm::all_of(objects, holds);
}

// Whether a pointer is known to be into a local variable or a by-value parameter.
inline bool is_local(const llvm::Value* pointer) {
  return all_objects_of(pointer, [](const llvm::Value* object) {
    const auto* argument = llvm::dyn_cast<llvm::Argument>(object);
    return argument != nullptr ? argument->hasByValAttr() : llvm::isa<llvm::AllocaInst>(object);
  });
}

// Whether a pointer is known to be one that the kernel was given, and so into global memory.
inline bool is_from_a_parameter(const llvm::Value* pointer) {
  return all_objects_of(pointer, [](const llvm::Value* object) {
    const auto* argument = llvm::dyn_cast<llvm::Argument>(object);
    return argument != nullptr && !argument->hasByValAttr() && is_kernel(*argument->getParent());
  });
}

// Returns the name of the function that `value` calls directly, or else an empty string.
inline llvm::StringRef callee_name(const llvm::Value* value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(value);
  return call == nullptr || call->getCalledFunction() == nullptr
             ? ""
             : call->getCalledFunction()->getName();
}

// Whether this is where one of UBSan's checks keeps its source location.
inline bool is_data_of_a_check(const llvm::GlobalVariable& variable) {
  return variable.hasPrivateLinkage() && !variable.isConstant();
}

}  // namespace shapefuzz::cudasim

// Puts a hook before every access that may be to shared or global memory. The hook checks the
// address, and returns the one that is really accessed.

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

#include <algorithm>

#include "cudasim/abi.hpp"
#include "cudasim/lower/builder.hpp"
#include "cudasim/lower/discarded_loads.hpp"
#include "cudasim/lower/race_comments.hpp"
#include "cudasim/lower/steps.hpp"
#include "cudasim/lower/taint.hpp"

namespace shapefuzz::cudasim {
namespace {

using llvm::Value;
using namespace access_flags;

constexpr std::uint64_t widest_access = alignment_mask + 1;

// Returns whether the pointer is into a local or a constant. Those need no hook, since ASan checks
// their bounds and they cannot race.
bool is_private(const Value* pointer) {
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(llvm::getUnderlyingObject(pointer, 0));
  return global != nullptr ? global->isConstant() : is_local(pointer);
}

// Returns the access flags that name the shared variable that `pointer` indexes, or 0 if that is
// unknown. They let the runtime blame the right variable for an overrun of any distance.
std::uint32_t slot_flags(const Value* pointer) {
  const auto* cast = llvm::dyn_cast<llvm::ConstantExpr>(llvm::getUnderlyingObject(pointer, 0));
  if (cast == nullptr || cast->getOpcode() != llvm::Instruction::IntToPtr) return 0;
  const auto* address = llvm::dyn_cast<llvm::ConstantInt>(cast->getOperand(0));
  const std::uint64_t slot = address == nullptr ? 0 : address->getZExtValue() >> shared_slot_bits;
  return slot < first_remote_slot ? slot << slot_shift : 0;
}

// The hook checks every address but one on the thread's stack, which it leaves to ASan.
bool is_never_local(const Value* pointer) {
  return slot_flags(pointer) != 0 || is_from_a_parameter(pointer);
}

// Returns whether a load of this type may be of a float. 16-bit integers count, since the fp16 and
// bf16 headers load their numbers that way.
bool may_be_real(const llvm::Type* type) {
  return type->isFPOrFPVectorTy() || type->isIntegerTy(16);
}

// Returns whether two values are the same expression, such as `&y[i]` written twice. `depth` bounds
// the recursion, which a cycle of phis would otherwise make endless.
bool is_same_expression(const Value* a, const Value* b, int depth = 8) {
  if (a == b) return true;
  const auto* first = llvm::dyn_cast<llvm::Instruction>(a);
  const auto* second = llvm::dyn_cast<llvm::Instruction>(b);
  if (first == nullptr || second == nullptr || depth == 0 || llvm::isa<llvm::AllocaInst>(first) ||
      !first->isSameOperationAs(second)) {
    return false;
  }
  return std::equal(
      first->op_begin(), first->op_end(), second->op_begin(),
      [&](const Value* x, const Value* y) { return is_same_expression(x, y, depth - 1); });
}

// Finds plain loads that come before an atomic operation on the same address, such as the first
// read of a compare-and-swap loop. The code tolerates a stale value there, so the race check treats
// these loads as atomic.
llvm::SmallPtrSet<const llvm::Instruction*, 4> find_loads_before_atomics(llvm::Function& function) {
  const llvm::DominatorTree dominators(function);
  llvm::SmallPtrSet<const llvm::Instruction*, 4> found;
  std::vector<const llvm::LoadInst*> loads;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) loads.push_back(load);
  }
  for (const llvm::LoadInst* atomic : loads) {
    if (!atomic->isAtomic()) continue;
    for (const llvm::LoadInst* load : loads) {
      if (is_same_expression(load->getPointerOperand(), atomic->getPointerOperand()) &&
          dominators.dominates(load, atomic)) {
        found.insert(load);
      }
    }
  }
  return found;
}

// Inserts the hooks in one function, and collects their taint results and arguments in a TaintFlow.
class AccessHooks {
 public:
  explicit AccessHooks(llvm::Function& function)
      : ir_(function.getContext()),
        loads_before_atomics_(find_loads_before_atomics(function)),
        discarded_(find_discarded_loads(function)) {}

  const TaintFlow& flow() const { return flow_; }

  void visit(llvm::Instruction& instruction) {
    // Unrolling a loop that is full of hooks would only cost time to compile.
    instruction.setMetadata(llvm::LLVMContext::MD_loop, nullptr);
    ir_.SetInsertPoint(&instruction);
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
      hook(*load);
    } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
      hook(*store);
    } else if (auto* bulk = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) {
      hook(*bulk);
    } else if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
      hook(*call);
    } else if (auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
      // Kernels cast local arrays to vector types. That works on a GPU, where the arrays end up in
      // registers, so align them enough for it to work here.
      local->setAlignment(std::max(local->getAlign(), llvm::Align(widest_access)));
    }
  }

 private:
  void hook(llvm::LoadInst& load) {
    const std::uint32_t flags =
        flags_of(load, load.getAlign()) | (may_be_real(load.getType()) ? is_real : 0);
    load.setAtomic(llvm::AtomicOrdering::NotAtomic);
    Value* address = load.getPointerOperand();
    if (is_private(address)) return;
    Value* size = size_of(load.getType());
    const ConditionalUses uses =
        (flags & is_atomic) == 0 ? discarded_.lookup(&load) : ConditionalUses();
    const bool is_outside_stack = is_never_local(address);
    flow_.sources[&load] =
        read(load.getOperandUse(0), size, uses.empty() ? flags : flags | unrecorded);
    load.dropUnknownNonDebugMetadata();
    if (is_outside_stack) ir_.unchecked(&load);

    // Make the deferred race check at each use. A size of 0 turns it off when the value is not
    // used.
    for (const auto& [place, condition, when] : uses) {
      ir_.SetInsertPoint(place);
      ir_.SetCurrentDebugLocation(load.getDebugLoc());
      Value* none = ir_.getInt64(0);
      call_read_hook(address,
                     condition == nullptr
                         ? size
                         : ir_.CreateSelect(condition, when ? size : none, when ? none : size),
                     flags);
    }
  }

  void hook(llvm::StoreInst& store) {
    std::uint32_t flags = flags_of(store, store.getAlign()) |
                          (store.getOrdering() == llvm::AtomicOrdering::Release ? is_release : 0);
    store.setAtomic(llvm::AtomicOrdering::NotAtomic);
    if (is_private(store.getPointerOperand())) return;
    if (is_never_local(store.getPointerOperand())) ir_.unchecked(&store);
    Value* value = store.getValueOperand();
    Value* shown = value;
    if (!Builder::fits_in_bits(value->getType())) {
      shown = ir_.make_local(value->getType());
      ir_.CreateStore(value, shown);
      flags |= value_is_source;
    }
    flow_.sinks.emplace_back(
        &write(store.getOperandUse(1), size_of(value->getType()), flags, shown), value);
  }

  void hook(llvm::MemIntrinsic& bulk) {
    Value* size = ir_.to_bits(bulk.getLength());
    std::uint32_t flags = flags_of(bulk, bulk.getDestAlign().valueOrOne());
    Value* taint = nullptr;
    if (const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&bulk)) {
      taint =
          read(bulk.getArgOperandUse(1), size, flags_of(bulk, copy->getSourceAlign().valueOrOne()));
      flags |= value_is_source;
    } else {
      flags |= value_is_fill;
    }
    if (is_private(bulk.getRawDest())) return;
    llvm::Use& stored_taint = write(bulk.getArgOperandUse(0), size, flags, bulk.getArgOperand(1));
    if (taint != nullptr) stored_taint.set(taint);
  }

  void hook(llvm::CallInst& call) {
    // A warp operation carries the value's taint from one lane to another.
    if (callee_name(&call) == "cudasim_warp") {
      flow_.sinks.emplace_back(&call.getArgOperandUse(1), call.getArgOperand(0));
      ir_.SetInsertPoint(call.getNextNode());
      flow_.sources[&call] = ir_.CreateExtractValue(&call, 1);
      return;
    }
    if (callee_name(&call).starts_with(async_hook_prefix) && allows_race(call))
      call.setArgOperand(0, ir_.CreateOr(call.getArgOperand(0), may_race));
    for (llvm::Use& argument : call.args()) {
      if (!call.isByValArgument(argument.getOperandNo())) continue;
      read(argument, size_of(call.getParamByValType(argument.getOperandNo())),
           flags_of(call, llvm::Align()));
    }
  }

  Value* call_read_hook(Value* pointer, Value* size, std::uint32_t flags) {
    return ir_.call_hook("cudasim_read", ir_.tainted_type(),
                         {ir_.to_bits(pointer), size, ir_.constant(flags | slot_flags(pointer))});
  }

  // Redirects `pointer` through the read hook. Returns the taint of what is read, or null if the
  // access needs no hook.
  Value* read(llvm::Use& pointer, Value* size, std::uint32_t flags) {
    if (is_private(pointer)) return nullptr;
    Value* found = call_read_hook(pointer, size, flags);
    pointer.set(ir_.from_bits(ir_.CreateExtractValue(found, 0), pointer->getType()));
    return ir_.CreateExtractValue(found, 1);
  }

  // Redirects `pointer` through the write hook. Returns the hook's taint argument, for the caller
  // to fill in.
  llvm::Use& write(llvm::Use& pointer, Value* size, std::uint32_t flags, Value* value) {
    llvm::CallInst* found =
        ir_.call_hook("cudasim_write", ir_.getInt64Ty(),
                      {ir_.to_bits(pointer), size, ir_.constant(flags | slot_flags(pointer)),
                       ir_.to_bits(value), ir_.constant(0)});
    pointer.set(ir_.from_bits(found, pointer->getType()));
    return found->getArgOperandUse(4);
  }

  std::uint32_t flags_of(const llvm::Instruction& access, llvm::Align alignment) {
    const auto scope = llvm::getAtomicSyncScopeID(&access);
    return (std::min(alignment.value(), widest_access) - 1) |
           (scope == ir_.sync_scope(Scope::block) ? block_scope : 0) |
           (scope == ir_.sync_scope(Scope::cluster) ? cluster_scope : 0) |
           (access.isAtomic() || loads_before_atomics_.contains(&access) ? is_atomic : 0) |
           (access.isVolatile() ? is_volatile : 0) | (allows_race(access) ? may_race : 0);
  }

  Value* size_of(llvm::Type* type) {
    return ir_.getInt64(ir_.module().getDataLayout().getTypeStoreSize(type));
  }

  Builder ir_;
  llvm::SmallPtrSet<const llvm::Instruction*, 4> loads_before_atomics_;
  llvm::DenseMap<const llvm::Instruction*, ConditionalUses> discarded_;
  TaintFlow flow_;
};

}  // namespace

void hook_accesses(llvm::Function& function) {
  AccessHooks hooks(function);
  for (llvm::Instruction* instruction : instructions_of(function)) hooks.visit(*instruction);
  propagate_taint(function, hooks.flow());
}

}  // namespace shapefuzz::cudasim

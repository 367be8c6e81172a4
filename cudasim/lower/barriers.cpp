// Prepares a function's barriers for the runtime's check that all threads reach the same ones.
//
// A thread may skip a barrier by returning early, but not by branching around it and carrying on:
// the programming guide allows __syncthreads in conditional code only if the whole block takes the
// same branch. To catch that, the code after the conditional calls cudasim_bypass with the barriers
// that it comes after. If one of those then completes, the calling thread must have skipped it.

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Dominators.h>

#include "cudasim/abi.hpp"
#include "cudasim/lower/builder.hpp"
#include "cudasim/lower/race_comments.hpp"
#include "cudasim/lower/steps.hpp"

namespace shapefuzz::cudasim {
namespace {

// The hook takes a set of barriers as the bits of one word.
constexpr std::size_t max_barriers_watched = 64;

// mark_joins uses llvm.sideeffect as its marker, because it costs nothing, survives simplification,
// and does not otherwise occur in device code.
bool is_join_mark(const llvm::Instruction& instruction) {
  return callee_name(&instruction) == "llvm.sideeffect";
}

// Returns whether the block follows an `if`, a loop or a `switch`, judging by the name that clang
// gave it. A `return` passes through no such block.
bool ends_a_statement(const llvm::BasicBlock& block) {
  const llvm::StringRef name = block.getName().rtrim("0123456789");
  return name == "if.end" || name == "for.end" || name == "for.cond.cleanup" ||
         name == "while.end" || name == "sw.epilog";
}

// Returns whether the function may have an early `return`. Clang then emits a block named "return",
// or a variable that records where to go after a scope's cleanups.
bool may_return_early(llvm::Function& function) {
  const auto has_name = [](const llvm::Value& value) {
    return value.getName() == "return" || value.getName() == "cleanup.dest.slot";
  };
  return llvm::any_of(function, has_name) || llvm::any_of(function.getEntryBlock(), has_name);
}

// Returns every block that has a barrier, or calls a function that may reach one. Calls of a
// function that may return early do not count: it may be the kernel's whole body, and then its
// early return is a legal way to skip the barrier.
llvm::SmallSetVector<llvm::BasicBlock*, 16> blocks_with_barriers(llvm::Module& module) {
  llvm::SmallSetVector<llvm::BasicBlock*, 16> blocks;
  llvm::SmallSetVector<llvm::Function*, 16> functions;
  if (llvm::Function* hook = module.getFunction("cudasim_barrier")) functions.insert(hook);
  for (std::size_t next = 0; next < functions.size(); ++next) {
    for (llvm::User* user : functions[next]->users()) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(user);
      if (call == nullptr) continue;
      blocks.insert(call->getParent());
      if (!may_return_early(*call->getFunction())) functions.insert(call->getFunction());
    }
  }
  return blocks;
}

llvm::Instruction* first_join_or_visible_store(llvm::BasicBlock& block) {
  const auto found = llvm::find_if(block, [](llvm::Instruction& instruction) {
    const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
    return store != nullptr ? !is_local(store->getPointerOperand()) : is_join_mark(instruction);
  });
  return found == block.end() ? nullptr : &*found;
}

// An optimiser merges the code before an early return with the end of the function, so there a
// store proves nothing. But no way to an early return leads on to a barrier.
llvm::SmallPtrSet<llvm::BasicBlock*, 32> blocks_leading_to(
    llvm::ArrayRef<llvm::BasicBlock*> barriers) {
  llvm::SmallPtrSet<llvm::BasicBlock*, 32> blocks;
  for (llvm::BasicBlock* barrier : barriers) {
    const auto ancestors = llvm::inverse_depth_first(barrier);
    blocks.insert(ancestors.begin(), ancestors.end());
  }
  for (llvm::BasicBlock* barrier : barriers) blocks.erase(barrier);
  return blocks;
}

// Calls cudasim_bypass in each block that a thread could reach by going around a barrier: one that
// follows the barrier, cannot lead back to it, and can also be reached without it.
void mark_bypasses(llvm::Function& function, llvm::ArrayRef<llvm::BasicBlock*> barriers,
                   bool is_optimized) {
  const llvm::DominatorTree dominators(function);
  const auto leading_on = blocks_leading_to(barriers);
  const auto sign_in = [&](llvm::BasicBlock& block) -> llvm::Instruction* {
    if (!is_optimized) return first_join_or_visible_store(block);
    return leading_on.contains(&block) ? block.getTerminator() : nullptr;
  };
  llvm::MapVector<llvm::Instruction*, std::uint64_t> beyond;
  for (const auto& [index, barrier] : llvm::enumerate(barriers.take_front(max_barriers_watched))) {
    const auto ancestors = llvm::inverse_depth_first(barrier);
    const llvm::SmallPtrSet<llvm::BasicBlock*, 32> before(ancestors.begin(), ancestors.end());
    for (llvm::BasicBlock* block : llvm::depth_first(barrier)) {
      if (before.contains(block) || dominators.dominates(barrier, block)) continue;
      if (llvm::Instruction* sign = sign_in(*block)) {
        beyond[sign] |= std::uint64_t{1} << index;
      }
    }
  }
  for (const auto& [sign, identities] : beyond) {
    Builder ir(sign);
    ir.call_hook("cudasim_bypass", ir.getVoidTy(), {ir.getInt64(identities)});
  }
}

}  // namespace

void mark_joins(llvm::Module& module) {
  llvm::SmallSetVector<llvm::BasicBlock*, 16> joins;
  for (llvm::BasicBlock* barrier : blocks_with_barriers(module)) {
    const llvm::DominatorTree dominators(*barrier->getParent());
    if (!dominators.isReachableFromEntry(barrier)) continue;
    for (llvm::BasicBlock* block : llvm::depth_first(barrier)) {
      if (ends_a_statement(*block) && !dominators.dominates(barrier, block) &&
          dominators.dominates(dominators[block]->getIDom()->getBlock(), barrier)) {
        joins.insert(block);
      }
    }
  }
  for (llvm::BasicBlock* join : joins) {
    Builder ir(&*join->getFirstInsertionPt());
    ir.CreateIntrinsic(ir.getVoidTy(), llvm::Intrinsic::sideeffect, {});
  }
}

void identify_barriers(llvm::Function& function, bool is_optimized) {
  Builder ir(function.getContext());
  std::vector<llvm::BasicBlock*> barriers;
  std::uint32_t position = 0;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&function)) {
    for (llvm::Instruction& instruction : *block) {
      const llvm::StringRef name = callee_name(&instruction);
      if (name == "cudasim_active_lanes") instruction.setOperand(0, ir.constant(position++));
      if (name != "cudasim_barrier" || instruction.getOperand(0) == ir.constant(0)) continue;
      // Identities are unique only within a function, so only barriers in the kernel itself get
      // one.
      const bool is_watched = is_kernel(function) && !allows_race(instruction);
      if (is_watched) barriers.push_back(block);
      const std::uint32_t may_differ =
          llvm::cast<llvm::ConstantInt>(instruction.getOperand(0))->getZExtValue() &
          barrier_may_differ;
      instruction.setOperand(0, ir.constant(is_watched ? barriers.size() | may_differ : 0));
    }
  }
  mark_bypasses(function, barriers, is_optimized);
  for (llvm::Instruction* instruction : instructions_of(function)) {
    if (is_join_mark(*instruction)) instruction->eraseFromParent();
  }
}

}  // namespace shapefuzz::cudasim

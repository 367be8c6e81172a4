// Prepares a function's barriers for the runtime's check that all threads reach the same ones.
//
// A thread that returns early may skip a barrier. One that goes around it and carries on with the
// code after it may not, so such code tells the runtime which barriers it lies beyond.

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/Dominators.h>

#include "cudasim/lower/builder.hpp"
#include "cudasim/lower/steps.hpp"

namespace shapefuzz::cudasim {
namespace {

// The hook takes a set of barriers as the bits of one word.
constexpr std::size_t most_barriers_watched = 64;

llvm::Instruction* first_visible_store(llvm::BasicBlock& block) {
  const auto found = llvm::find_if(block, [](llvm::Instruction& instruction) {
    const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
    return store != nullptr && !is_local(store->getPointerOperand());
  });
  return found == block.end() ? nullptr : &*found;
}

// Code lies beyond a barrier if it follows it, cannot lead back to it, and has another way in.
void mark_bypasses(llvm::Function& function, llvm::ArrayRef<llvm::BasicBlock*> barriers) {
  const llvm::DominatorTree dominators(function);
  llvm::MapVector<llvm::Instruction*, std::uint64_t> beyond;
  for (const auto& [index, barrier] : llvm::enumerate(barriers.take_front(most_barriers_watched))) {
    const auto ancestors = llvm::inverse_depth_first(barrier);
    const llvm::SmallPtrSet<llvm::BasicBlock*, 32> before(ancestors.begin(), ancestors.end());
    for (llvm::BasicBlock* block : llvm::depth_first(barrier)) {
      if (before.contains(block) || dominators.dominates(barrier, block)) continue;
      if (llvm::Instruction* store = first_visible_store(*block)) {
        beyond[store] |= std::uint64_t{1} << index;
      }
    }
  }
  for (const auto& [store, identities] : beyond) {
    Builder ir(store);
    ir.call_hook("cudasim_bypass", ir.getVoidTy(), {ir.getInt64(identities)});
  }
}

}  // namespace

void identify_barriers(llvm::Function& function) {
  Builder ir(function.getContext());
  std::vector<llvm::BasicBlock*> barriers;
  std::uint32_t position = 0;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&function)) {
    for (llvm::Instruction& instruction : *block) {
      const llvm::StringRef name = callee_name(&instruction);
      if (name == "cudasim_active_lanes") instruction.setOperand(0, ir.constant(position++));
      if (name != "cudasim_barrier" || instruction.getOperand(0) == ir.constant(0)) continue;
      // Identities are unique only within a function, so a kernel's own barriers alone have them.
      if (is_kernel(function)) barriers.push_back(block);
      instruction.setOperand(0, ir.constant(barriers.size()));
    }
  }
  mark_bypasses(function, barriers);
}

}  // namespace shapefuzz::cudasim

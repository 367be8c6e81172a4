#include "cudasim/lower/discarded_loads.hpp"

#include <llvm/IR/CFG.h>

#include <optional>

#include "cudasim/lower/builder.hpp"

namespace shapefuzz::cudasim {
namespace {

using llvm::BasicBlock;

// Keeps the search cheap in large kernels.
constexpr std::size_t max_instructions_between = 400;

bool may_yield(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr) return instruction.isAtomic() || instruction.isVolatile();
  return !call->doesNotAccessMemory() && !callee_name(call).starts_with("llvm.");
}

// Returns whether no other thread can run on any path from `load` to `place`. The load must
// dominate `place`.
bool is_reached_without_yield(const llvm::Instruction& load, const llvm::Instruction& place) {
  llvm::SmallPtrSet<const llvm::Instruction*, 32> seen;
  for (llvm::SmallVector<const llvm::Instruction*> pending = {&place}; !pending.empty();) {
    const llvm::Instruction* at = pending.pop_back_val();
    if (at == &load || !seen.insert(at).second) continue;
    if (seen.size() > max_instructions_between) return false;
    if (at != &place && may_yield(*at)) return false;
    if (const llvm::Instruction* previous = at->getPrevNode()) {
      pending.push_back(previous);
      continue;
    }
    for (const BasicBlock* block : llvm::predecessors(at->getParent())) {
      pending.push_back(block->getTerminator());
    }
  }
  return true;
}

using Blocks = llvm::SmallPtrSet<const BasicBlock*, 8>;

// Returns `block` and the blocks that always run after it. Branches to a failed UBSan check or
// assertion are ignored.
Blocks straight_line_from(const BasicBlock* block) {
  Blocks line;
  while (block != nullptr && line.insert(block).second) {
    const auto onward =
        llvm::make_filter_range(llvm::successors(block), [](const BasicBlock* next) {
          return !llvm::isa<llvm::UnreachableInst>(next->getTerminator());
        });
    block = llvm::hasSingleElement(onward) ? *onward.begin() : nullptr;
  }
  return line;
}

// Follows the load through arithmetic in `line` for as long as each value has one user, and returns
// the last value.
llvm::Instruction& last_result_of(llvm::Instruction& load, const Blocks& line) {
  llvm::Instruction* result = &load;
  while (result->hasOneUser()) {
    llvm::Instruction* user = result->user_back();
    if (!line.contains(user->getParent()) || user->mayReadOrWriteMemory() || user->isTerminator() ||
        llvm::isa<llvm::SelectInst, llvm::PHINode>(user)) {
      break;
    }
    result = user;
  }
  return *result;
}

// Describes `use`, or returns nothing if it happens every time that the load does.
std::optional<ConditionalUse> as_conditional(const llvm::Use& use, const Blocks& line) {
  auto* user = llvm::cast<llvm::Instruction>(use.getUser());
  if (llvm::isa<llvm::SelectInst>(user) && use.getOperandNo() != 0 &&
      !user->getOperand(0)->getType()->isVectorTy()) {
    return ConditionalUse{user, user->getOperand(0), use.getOperandNo() == 1};
  }
  if (auto* phi = llvm::dyn_cast<llvm::PHINode>(user)) {
    user = phi->getIncomingBlock(use)->getTerminator();
  }
  if (line.contains(user->getParent())) return std::nullopt;
  return ConditionalUse{user};
}

}  // namespace

llvm::DenseMap<const llvm::Instruction*, ConditionalUses> find_discarded_loads(
    llvm::Function& function) {
  llvm::DenseMap<const llvm::Instruction*, ConditionalUses> found;
  for (llvm::Instruction& load : llvm::instructions(function)) {
    if (!llvm::isa<llvm::LoadInst>(load) || may_yield(load) || is_local(load.getOperand(0)))
      continue;
    const Blocks line = straight_line_from(load.getParent());
    ConditionalUses uses;
    const bool deferrable =
        llvm::all_of(last_result_of(load, line).uses(), [&](const llvm::Use& use) {
          const auto conditional = as_conditional(use, line);
          if (conditional) uses.push_back(*conditional);
          return conditional && is_reached_without_yield(load, *conditional->place);
        });
    if (deferrable && !uses.empty()) found[&load] = uses;
  }
  return found;
}

}  // namespace shapefuzz::cudasim

// Looks through structs that are built only to be taken apart again. LLVM does that in instcombine,
// which cannot be run here, since it also merges and moves accesses.

#include "cudasim/lower/builder.hpp"
#include "cudasim/lower/steps.hpp"

namespace shapefuzz::cudasim {

void forward_members(llvm::Function& function) {
  for (llvm::Instruction* instruction : instructions_of(function)) {
    auto* read = llvm::dyn_cast<llvm::ExtractValueInst>(instruction);
    if (read == nullptr) continue;
    if (llvm::Value* member =
            llvm::FindInsertedValue(read->getAggregateOperand(), read->getIndices()))
      read->replaceAllUsesWith(member);
  }
}

}  // namespace shapefuzz::cudasim

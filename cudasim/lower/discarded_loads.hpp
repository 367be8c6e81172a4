// Finds loads whose values are used only sometimes, as in `v = x[min(i, n - 1)]; if (i < n) ...`. A
// race on such a load is harmless when the value is thrown away, so the race check is moved from
// the load to the uses.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

namespace llvm {
class Function;
class Instruction;
class Value;
}  // namespace llvm

namespace shapefuzz::cudasim {

struct ConditionalUse {
  llvm::Instruction* place = nullptr;
  // If not null, the value is used at `place` only when this equals `when`.
  llvm::Value* condition = nullptr;
  bool when = true;
};

using ConditionalUses = llvm::SmallVector<ConditionalUse, 1>;

// Maps each such load to its uses. No other thread can run between a load and any of these uses, so
// checking for races at the use gives the same answer as checking at the load.
llvm::DenseMap<const llvm::Instruction*, ConditionalUses> find_discarded_loads(
    llvm::Function& function);

}  // namespace shapefuzz::cudasim

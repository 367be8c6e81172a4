// Finds loads whose values are used only sometimes, as when an index is clamped for the load and
// guarded for the use. Such a load cannot be harmed by a race when its value is thrown away.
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

// No other thread can run between a load and any of its places, so checking it for races there
// instead is exact.
llvm::DenseMap<const llvm::Instruction*, ConditionalUses> find_discarded_loads(
    llvm::Function& function);

}  // namespace shapefuzz::cudasim

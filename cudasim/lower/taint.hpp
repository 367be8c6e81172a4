// Gives every value in a function a Taint, which says whether it was computed from garbage.
//
// Taint is dropped wherever it is in doubt: in locals that stay in memory, across calls that were
// not inlined, and through branches. So garbage may be missed, but a good value is not accused.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <utility>
#include <vector>

namespace llvm {
class Function;
class Use;
class Value;
}  // namespace llvm

namespace shapefuzz::cudasim {

struct TaintFlow {
  // Values whose taint a hook has given.
  llvm::DenseMap<llvm::Value*, llvm::Value*> sources;
  // Hooks' arguments, each to be set to the taint of a value.
  std::vector<std::pair<llvm::Use*, llvm::Value*>> sinks;
};

void propagate_taint(llvm::Function& function, const TaintFlow& flow);

}  // namespace shapefuzz::cudasim

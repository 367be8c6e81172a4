// Gives every value in a function a Taint (abi.hpp), which says whether it was computed from
// garbage such as unset memory.
//
// Taint is dropped wherever it is in doubt: in locals that stay in memory, across calls that were
// not inlined, and through branches. So garbage may be missed, but a good value is not reported.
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
  // Maps each value that comes from a load or a warp operation to the taint that its hook returned.
  llvm::DenseMap<llvm::Value*, llvm::Value*> sources;
  // Pairs a hook's taint argument with the value whose taint it must receive.
  std::vector<std::pair<llvm::Use*, llvm::Value*>> sinks;
};

// Emits code that computes taints from the flow's sources and passes them to its sinks.
void propagate_taint(llvm::Function& function, const TaintFlow& flow);

}  // namespace shapefuzz::cudasim

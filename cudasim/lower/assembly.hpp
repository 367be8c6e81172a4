// Makes a function of one inline assembly statement, for the Triton simulator to call.
#pragma once

#include <llvm/IR/Module.h>

namespace shapefuzz::cudasim {

// Defines `void symbol(uint64_t* registers)`. The array has a word for each of the constraints,
// such as "=r,r,r", and the outputs come first.
void define_assembly(llvm::Module& module, llvm::StringRef symbol, llvm::StringRef text,
                     llvm::StringRef constraints);

// Throws unless the lowered function computes its outputs from its inputs alone. It will run
// outside any launch, where there is no device memory and no thread.
void require_pure(const llvm::Function& function);

}  // namespace shapefuzz::cudasim

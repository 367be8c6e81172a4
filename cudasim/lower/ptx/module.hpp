// Translates a whole PTX module to IR that the other steps take as they take clang's.
#pragma once

#include <string_view>

namespace llvm {
class Module;
}

namespace shapefuzz::cudasim {

// `module` must be empty.
void translate_ptx_module(std::string_view text, llvm::Module& module);

}  // namespace shapefuzz::cudasim

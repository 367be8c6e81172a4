#pragma once

#include <string>
#include <string_view>

namespace shapefuzz::cudasim {

// The PTX that an intrinsic stands for, so that each operation is lowered in one place. `name` is
// what follows "llvm.nvvm.". As in inline PTX, the results are $0 and up, and the arguments follow.
// An unknown intrinsic comes back as a statement that is unsupported under its own name.
std::string ptx_of_intrinsic(std::string_view name, int results, int arguments);

}  // namespace shapefuzz::cudasim

// Translates NVVM intrinsics to PTX text, so that an operation is lowered by the same code whether
// it was written as an intrinsic or as inline PTX.
#pragma once

#include <string>
#include <string_view>

namespace shapefuzz::cudasim {

// Returns the PTX for the intrinsic "llvm.nvvm.<name>". As in inline PTX, the results are $0 and
// up, and the arguments follow them. An unknown intrinsic gives the statement "nvvm.<name>", which
// the emitter then reports as not simulated.
std::string ptx_of_intrinsic(std::string_view name, int results, int arguments);

}  // namespace shapefuzz::cudasim

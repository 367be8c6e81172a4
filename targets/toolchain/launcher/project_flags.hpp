// Which of a project's flags, for gcc, clang or nvcc, also go to the instrumented copy of its code.
#pragma once

#include "targets/toolchain/arguments.hpp"

namespace shapefuzz {

// Keeps what decides the code's meaning. Optimisation, instrumentation and warnings are shapefuzz's
// to choose. A flag that clang does not have is left out, and named once on the standard error.
Flags kept_compile_flags(const Flags& words);

// Whether a flag of the link line names a library, or says where or how to find a symbol. The rest
// are about the kind of file to make.
bool is_kept_link_flag(const Flags& flag);

}  // namespace shapefuzz

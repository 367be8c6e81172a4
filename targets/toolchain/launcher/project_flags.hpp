// Chooses which of a project's gcc, clang or nvcc flags also apply when shapefuzz compiles its
// code.
#pragma once

#include "targets/toolchain/arguments.hpp"

namespace shapefuzz {

// Returns the flags that affect the code's meaning. shapefuzz chooses optimisation, instrumentation
// and warnings itself. A flag that clang rejects is dropped, with one warning on standard error.
Flags kept_compile_flags(const Flags& words, const Flags& target_flags);

// Returns whether a link flag names a library, or says where or how to find a symbol. Other link
// flags describe the kind of file to make, which shapefuzz decides.
bool is_kept_link_flag(const Flags& flag);

}  // namespace shapefuzz

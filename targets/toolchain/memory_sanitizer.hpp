// MemorySanitizer takes whatever code that it does not see has written for unset.
#pragma once

#include "targets/toolchain/build.hpp"

namespace shapefuzz {

// Throws Error, with the remedy, if the module calls such code. The C library is safe, since the
// sanitizer knows what its functions write.
void require_all_instrumented(const Build& build);

}  // namespace shapefuzz

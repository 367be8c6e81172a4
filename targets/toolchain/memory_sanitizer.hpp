// Checks that a module can run under MemorySanitizer, which raises false alarms on memory that
// uninstrumented code has written.
#pragma once

#include "targets/toolchain/build.hpp"

namespace shapefuzz {

// Throws Error, with advice, if the module calls uninstrumented code. The C library is exempt,
// since the sanitizer intercepts its functions.
void require_all_instrumented(const Build& build);

}  // namespace shapefuzz

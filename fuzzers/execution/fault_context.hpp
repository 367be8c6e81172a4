// Reads the details of a faulting memory access from a signal handler's context.
#pragma once

#include <ucontext.h>

namespace shapefuzz {

// Returns "wrote" or "read", or "accessed" on processors for which we cannot tell.
inline const char* verb_of_fault([[maybe_unused]] const ucontext_t& context) {
#ifdef __x86_64__
  return (context.uc_mcontext.gregs[REG_ERR] & 2) != 0 ? "wrote" : "read";
#else
  return "accessed";
#endif
}

}  // namespace shapefuzz

// What the processor says of an access that faulted.
#pragma once

#include <ucontext.h>

namespace shapefuzz {

inline const char* verb_of_fault([[maybe_unused]] const ucontext_t& context) {
#ifdef __x86_64__
  return (context.uc_mcontext.gregs[REG_ERR] & 2) != 0 ? "wrote" : "read";
#else
  return "accessed";
#endif
}

}  // namespace shapefuzz

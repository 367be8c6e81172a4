// Switches between stacks. A library's switch also saves every register and the floating-point
// modes, which took a fifth of the time of a kernel with many barriers.
#pragma once

#include <cstddef>

namespace shapefuzz::cudasim {

// A suspended fiber, or the suspended host.
struct Context {
  void* stack = nullptr;
  void* frame = nullptr;
  void (*resume)() = nullptr;
};

// Returns a context that will call `start` on the zeroed stack that ends at `top`.
inline Context make_context(std::byte* top, void (*start)()) {
#ifdef __x86_64__
  // This makes room for a return address. It is null, which ends a stack trace.
  top -= sizeof(void*);
#endif
  return {.stack = top, .resume = start};
}

// Suspends the caller into `saved`, and resumes `target`. Every other register counts as lost, so
// the compiler saves just those that are in use.
[[gnu::always_inline]] inline void switch_context(Context& saved, const Context& target) {
  // clang-format off
#ifdef __x86_64__
  Context* from = &saved;
  const Context* to = &target;
  asm volatile(
      "lea 1f(%%rip), %%rax\n"
      "mov %%rsp, (%0)\n mov %%rbp, 8(%0)\n mov %%rax, 16(%0)\n"
      "mov (%1), %%rsp\n mov 8(%1), %%rbp\n jmp *16(%1)\n"
      "1:"
      : "+D"(from), "+S"(to) :
      : "rax", "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "xmm0",
        "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11",
        "xmm12", "xmm13", "xmm14", "xmm15", "cc", "memory");
#else
  register Context* from asm("x0") = &saved;
  register const Context* to asm("x1") = &target;
  asm volatile(
      "adr x3, 1f\n mov x2, sp\n stp x2, x29, [x0]\n str x3, [x0, 16]\n"
      "ldp x2, x29, [x1]\n ldr x3, [x1, 16]\n mov sp, x2\n mov x30, xzr\n br x3\n"
      "1:"
      : "+r"(from), "+r"(to) :
      : "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13", "x14", "x15",
        "x16", "x17", "x18", "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28",
        "lr", "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10", "v11", "v12", "v13",
        "v14", "v15", "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23", "v24", "v25", "v26",
        "v27", "v28", "v29", "v30", "v31", "cc", "memory");
#endif
  // clang-format on
}

}  // namespace shapefuzz::cudasim

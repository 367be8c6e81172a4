// Sends the engine's own calls of memcpy and similar functions straight to libc. ASan's checks of
// them cost more than a small kernel does, and only the code under test needs those checks. The
// linker redirects the worker's calls here with --wrap, so modules and libraries still get ASan's
// versions.

#include <dlfcn.h>

#include <atomic>
#include <cstddef>

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses)
#define UNCHECKED(Result, name, parameters, arguments)                     \
  extern "C" Result __wrap_##name parameters {                             \
    static std::atomic<void*> found = nullptr;                             \
    void* function = found.load(std::memory_order_relaxed);                \
    if (function == nullptr) found = function = dlsym(RTLD_NEXT, #name);   \
    return reinterpret_cast<decltype(&__wrap_##name)>(function) arguments; \
  }

UNCHECKED(void*, memcpy, (void* to, const void* from, std::size_t size), (to, from, size))
UNCHECKED(void*, memmove, (void* to, const void* from, std::size_t size), (to, from, size))
UNCHECKED(void*, memset, (void* to, int byte, std::size_t size), (to, byte, size))
UNCHECKED(int, memcmp, (const void* a, const void* b, std::size_t size), (a, b, size))
UNCHECKED(int, bcmp, (const void* a, const void* b, std::size_t size), (a, b, size))
UNCHECKED(std::size_t, strlen, (const char* text), (text))
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)

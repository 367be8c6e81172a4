// How a run ends: its exit statuses, and the error for a job that cannot be done.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace shapefuzz {

inline constexpr int exit_nothing_new = 0;
inline constexpr int exit_found = 1;
inline constexpr int exit_not_done = 2;

// The message is for the user, and the exit status is `exit_not_done`.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

[[noreturn]] inline void assertion_failed(const char* condition, const char* file, int line) {
  fail("internal error at {}:{}: {} is false. Please report this as a bug in shapefuzz", file, line,
       condition);
}

}  // namespace shapefuzz

// States an invariant. It is checked in every build: a harness that has lost its way must end with
// status 2, and neither pass a kernel nor accuse one.
#define SHAPEFUZZ_ASSERT(condition) \
  ((condition) ? void() : ::shapefuzz::assertion_failed(#condition, __FILE_NAME__, __LINE__))

// Defines the program's exit statuses, the error for a job that cannot be done, and assertions.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace shapefuzz {

inline constexpr int exit_nothing_new = 0;
inline constexpr int exit_found = 1;
inline constexpr int exit_not_done = 2;

// An error whose message is meant for the user. Uncaught by a command, it gives the exit status
// `exit_not_done`.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// An Error whose message starts with "file:line:column: error:", so that an editor can jump to it.
class LocatedError : public Error {
 public:
  using Error::Error;
};

// Throws an Error with a formatted message.
template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

[[noreturn]] inline void assertion_failed(const char* condition, const char* file, int line) {
  fail("internal error at {}:{}: {} is false. Please report this as a bug in shapefuzz", file, line,
       condition);
}

}  // namespace shapefuzz

// Checks an invariant, in every build, and throws Error if it is false. After an internal error,
// shapefuzz must end with status 2, and must neither pass nor fail a kernel.
#define SHAPEFUZZ_ASSERT(condition) \
  ((condition) ? void() : ::shapefuzz::assertion_failed(#condition, __FILE_NAME__, __LINE__))

// The job cannot be done. The message is for the user, and the exit status is 2.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace shapefuzz {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace shapefuzz

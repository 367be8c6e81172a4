// Prints a message if a signal, a sanitizer or exit() ends the process while the guard exists.
#pragma once

#include <string>

namespace shapefuzz {

class CrashMessageGuard {
 public:
  explicit CrashMessageGuard(std::string message);
  CrashMessageGuard(const CrashMessageGuard&) = delete;
  CrashMessageGuard& operator=(const CrashMessageGuard&) = delete;
  ~CrashMessageGuard();
};

}  // namespace shapefuzz

// While one lasts, its words are printed if a signal, a sanitizer or exit() ends the process.
#pragma once

#include <string>

namespace shapefuzz {

class CrashMessageGuard {
 public:
  explicit CrashMessageGuard(std::string words);
  CrashMessageGuard(const CrashMessageGuard&) = delete;
  CrashMessageGuard& operator=(const CrashMessageGuard&) = delete;
  ~CrashMessageGuard();
};

}  // namespace shapefuzz

#pragma once

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <string>

namespace shapefuzz {

// The symbol itself, if it is not C++'s.
inline std::string demangled(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> readable(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return readable ? readable.get() : symbol;
}

}  // namespace shapefuzz

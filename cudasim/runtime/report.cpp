#include "cudasim/runtime/report.hpp"

#include <cstdarg>
#include <cstdio>
#include <cstdlib>

namespace shapefuzz::cudasim {

Text::Text(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(characters_.data(), characters_.size(), format, arguments);
  va_end(arguments);
}

void report(Kind kind, const Text& message, const void* site, const void* other_site) {
  if (current_call.monitor != nullptr) {
    current_call.monitor->fault(
        {.kind = kind, .message = message.c_str(), .site = site, .other_site = other_site});
  }
  std::fprintf(stderr, "CUDA fault outside a kernel's test: %s\n", message.c_str());
  std::abort();
}

void report_missing(const char* feature) {
  if (current_call.monitor != nullptr) current_call.monitor->missing_feature(feature);
  std::fprintf(stderr, "The CUDA simulator lacks %s\n", feature);
  std::_Exit(2);
}

}  // namespace shapefuzz::cudasim

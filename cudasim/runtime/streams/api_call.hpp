// Records which function of the API the host code is in, so that tasks and reports can name it.
#pragma once

#include "cudasim/runtime/streams/timeline.hpp"

namespace shapefuzz::cudasim {

// Marks a call of the API by the host code, for as long as it lasts. If one function of the API
// calls another, the outer one counts.
class ApiCall {
 public:
  [[gnu::always_inline]] explicit ApiCall(const char* name = __builtin_FUNCTION())
      : is_outermost_(current_.site == nullptr) {
    if (is_outermost_) current_ = {name, nullptr, __builtin_return_address(0)};
  }
  ApiCall(const ApiCall&) = delete;
  ApiCall& operator=(const ApiCall&) = delete;
  ~ApiCall() {
    if (!is_outermost_) return;
    current_ = {};
    has_per_thread_default = false;
  }

  static const TaskLabel& current() { return current_; }
  // A null site keeps the caller's.
  static void relabel(const char* name, const void* site) {
    current_ = {name, nullptr, site != nullptr ? site : current_.site};
  }
  // Whether the null stream means the per-thread default stream in this call.
  static inline bool has_per_thread_default = false;

 private:
  static inline TaskLabel current_ = {};
  bool is_outermost_;
};

}  // namespace shapefuzz::cudasim

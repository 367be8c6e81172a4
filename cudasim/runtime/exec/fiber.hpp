// Stacks for simulated threads. Fibers are pooled, and live as long as the process.
#pragma once

#include <boost/context/detail/fcontext.hpp>
#include <cstddef>
#include <cstdint>

#include "cudasim/runtime/memory/uncounted.hpp"

namespace shapefuzz::cudasim {

// A suspended fiber, or the suspended host.
using Context = boost::context::detail::fcontext_t;

// Suspends the caller into `saved`, and resumes `target`. jump_fcontext would do, but it is called
// and never returns, so the processor mispredicts every return after it. This form does return.
inline void switch_context(Context& saved, Context target) {
  boost::context::detail::ontop_fcontext(target, static_cast<void*>(&saved), [](auto from) {
    *static_cast<Context*>(from.data) = from.fctx;
    return from;
  });
}

class Fibers {
 public:
  // Each stack has a guard page, and a process may have 65,530 mappings by default.
  static constexpr std::size_t capacity = 16384;

  // Resuming the result calls `work`, which is the same function every time and ends in `park`.
  Context take_idle(void (*work)());
  void park(Context next);

  // As switch_context, for the host. Returns when a fiber resumes `host`.
  void enter(Context& host, Context fiber);

  bool holds(std::uintptr_t address) const {
    return address - reinterpret_cast<std::uintptr_t>(stacks_) < capacity * stack_bytes;
  }

 private:
  // Twice the device's limit on local memory, for ASan's redzones and for writing a report.
  static constexpr std::size_t stack_bytes = std::size_t{1} << 20;

  static void start(boost::context::detail::transfer_t from);
  Context create();

  std::byte* stacks_ = nullptr;
  std::size_t created_ = 0;
  Vector<Context> idle_;
  void (*work_)() = nullptr;
};

[[clang::no_destroy]] inline Fibers fibers;

}  // namespace shapefuzz::cudasim

// Provides the fibers on which simulated threads run. They are pooled, and live as long as the
// process.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cudasim/runtime/exec/context.hpp"
#include "cudasim/runtime/memory/uncounted.hpp"

namespace shapefuzz::cudasim {

class Fibers {
 public:
  // Each stack and its guard page take two mappings, and Linux allows a process 65,530 by default.
  static constexpr std::size_t capacity = 16384;

  // Returns an idle fiber that calls `work` when it is resumed. `work` must be the same function
  // every time, and must end by calling `park`.
  const Context& take_idle(void (*work)());
  // Returns the calling fiber to the pool, and resumes `next`.
  void park(const Context& next);

  // Switches from the host's stack to `fiber`. Returns when a fiber resumes `host`.
  void enter(Context& host, const Context& fiber);

  bool holds(std::uintptr_t address) const {
    return address - reinterpret_cast<std::uintptr_t>(stacks_) < capacity * stack_bytes;
  }
  // The caller must be running on a fiber.
  bool is_on_running_stack(std::uintptr_t address) const {
    const auto first = reinterpret_cast<std::uintptr_t>(stacks_);
    const auto frame = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
    return (address - first) / stack_bytes == (frame - first) / stack_bytes;
  }

 private:
  // This is twice the device's limit on local memory, which leaves room for ASan's redzones and for
  // writing a report.
  static constexpr std::size_t stack_bytes = std::size_t{1} << 20;

  [[noreturn]] static void start();
  Context create();

  std::byte* stacks_ = nullptr;
  std::size_t created_ = 0;
  Vector<Context> idle_;
  Context taken_;
  void (*work_)() = nullptr;
};

[[clang::no_destroy]] inline Fibers fibers;

}  // namespace shapefuzz::cudasim

#include "cudasim/runtime/exec/fiber.hpp"

#include <sanitizer/common_interface_defs.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cudasim/runtime/checks/report.hpp"

namespace shapefuzz::cudasim {

const Context& Fibers::take_idle(void (*work)()) {
  work_ = work;
  if (idle_.empty()) return taken_ = create();
  taken_ = idle_.back();
  idle_.pop_back();
  return taken_;
}

void Fibers::park(const Context& next) { switch_context(idle_.emplace_back(), next); }

// ASan is told of one large stack that spans every fiber's, and not of each switch between fibers,
// which would double the cost of a switch. That is enough because device code does not use ASan's
// fake stack frames.
void Fibers::enter(Context& host, const Context& fiber) {
  void* fake_stack = nullptr;
  const void* host_stack = nullptr;
  std::size_t host_stack_bytes = 0;
  __sanitizer_start_switch_fiber(&fake_stack, stacks_, capacity * stack_bytes);
  __sanitizer_finish_switch_fiber(fake_stack, &host_stack, &host_stack_bytes);
  switch_context(host, fiber);
  __sanitizer_start_switch_fiber(&fake_stack, host_stack, host_stack_bytes);
  __sanitizer_finish_switch_fiber(fake_stack, nullptr, nullptr);
}

void Fibers::start() {
  for (;;) fibers.work_();
}

Context Fibers::create() {
  if (stacks_ == nullptr) {
    stacks_ = static_cast<std::byte*>(map_pages(capacity * stack_bytes, PROT_NONE));
  }
  const std::size_t guard_bytes = getpagesize();
  std::byte* bottom = stacks_ + (capacity - ++created_) * stack_bytes + guard_bytes;
  if (mprotect(bottom, stack_bytes - guard_bytes, PROT_READ | PROT_WRITE) != 0) {
    report_missing("more waiting threads than this machine can give stacks to");
  }
  // Stacks whose tops were aligned alike would all compete for the same cache sets.
  constexpr std::size_t stagger_bytes = std::size_t{7} * 64;
  // The offsets repeat, so that they never take more than 112 KiB of a stack.
  constexpr std::size_t stagger_period = 256;
  const std::size_t bytes = stack_bytes - guard_bytes - created_ % stagger_period * stagger_bytes;
  return make_context(bottom + bytes, &start);
}

}  // namespace shapefuzz::cudasim

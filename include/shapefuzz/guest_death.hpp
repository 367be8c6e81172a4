// Tells the worker how and where a guest has died: see guest_protocol.hpp.
#pragma once

#include <ucontext.h>
#include <unwind.h>

#include <csetjmp>
#include <cstdio>

#include <shapefuzz/guest_call.hpp>
#include <shapefuzz/guest_heap.hpp>

namespace shapefuzz::guest {

inline bool is_in_tight_run = false;
inline sigjmp_buf after_tight_run;

// The kernel may be right, and need the alignment that the tight run takes away. So that run counts
// only if it reaches a guard.
inline void leave_tight_run() {
  if (is_in_tight_run) siglongjmp(after_tight_run, 1);
}

// `instruction` is where the fault is, if the stack may not show that.
[[noreturn]] inline void die(Death death, const char* text, std::uint64_t instruction = 0) {
  set_text(mailbox->text, text);
  mailbox->frames[0] = instruction;
  mailbox->frame_count = instruction != 0 ? 1 : 0;
  const auto on_frame = [](_Unwind_Context* context, void*) {
    int is_exact = 0;
    const std::uint64_t address = _Unwind_GetIPInfo(context, &is_exact);
    // The frames before the one that a signal stopped are the handler's.
    if (is_exact != 0) mailbox->frame_count = 0;
    if (address != 0)
      mailbox->frames[mailbox->frame_count++] = is_exact != 0 ? address : address - 1;
    return mailbox->frame_count < std::ssize(mailbox->frames) ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  // If the stack cannot be followed, the next fault ends the process, and the worker reads what
  // there is.
  mailbox->death = death;
  heap.is_guarding = false;
  for (const int number : {SIGSEGV, SIGBUS, SIGABRT}) std::signal(number, [](int) { _exit(1); });
  _Unwind_Backtrace(on_frame, nullptr);
  std::fflush(stdout);
  _exit(1);
}

inline std::uint64_t instruction_of(const ucontext_t& context) {
#ifdef __riscv
  return context.uc_mcontext.__gregs[REG_PC];
#else
  return context.uc_mcontext.pc;
#endif
}

// Compilers trap with an illegal instruction on RISC-V.
inline bool is_a_trap(std::uint64_t instruction) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, reinterpret_cast<const void*>(instruction), sizeof bits);
  return (bits & 0xffff) == 0 || bits == 0xc0001073;
}

inline void on_signal(int number, siginfo_t* details, void* context) {
  const std::uint64_t instruction = instruction_of(*static_cast<ucontext_t*>(context));
  const auto address = reinterpret_cast<std::uint64_t>(details->si_addr);
  const bool is_access = number == SIGSEGV || number == SIGBUS;
  const bool is_at_a_guard =
      number == SIGSEGV && address >= address_of_slot(0) && address < address_of_slot(slot_count);
  if (!is_at_a_guard && number != hang_signal) leave_tight_run();
  if (const char* mistake = is_access ? heap.mistake_at(address) : nullptr)
    die(Death::heap_misuse, mistake, instruction);
  mailbox->numbers[0] = static_cast<std::int64_t>(address);
  mailbox->numbers[1] = number;
  die(is_access                                     ? Death::bad_access
      : number == SIGILL && !is_a_trap(instruction) ? Death::illegal_instruction
                                                    : Death::crash,
      "", instruction);
}

[[noreturn]] inline void crash(const char* text) {
  leave_tight_run();
  mailbox->numbers[1] = 0;
  die(Death::crash, text);
}

inline void on_terminate() {
  char text[sizeof mailbox->text] = "std::terminate was called";
  try {
    if (std::current_exception() != nullptr) throw;
  } catch (const std::exception& exception) {
    std::snprintf(text, sizeof text, "uncaught exception: %s", exception.what());
  } catch (...) {
    set_text(text, "uncaught exception");
  }
  crash(text);
}

}  // namespace shapefuzz::guest

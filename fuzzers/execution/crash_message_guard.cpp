#include "fuzzers/execution/crash_message_guard.hpp"

#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <utility>

// Null without a sanitizer.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" [[gnu::weak]] void __sanitizer_set_death_callback(void (*callback)());

namespace shapefuzz {
namespace {

constexpr std::array fatal_signals = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};

// The message is formatted before each call, since a dying process cannot safely allocate.
std::string crash_message;
std::array<struct sigaction, NSIG> earlier_actions;

void print_crash_message() {
  if (write(STDERR_FILENO, crash_message.data(), crash_message.size()) >= 0) crash_message.clear();
}

// Prints the message, and passes the signal on to the previous handler. A faulting instruction
// raises its signal again when this returns, and any other signal has to be raised here.
void on_signal(int number, siginfo_t* details, void* /*context*/) {
  print_crash_message();
  sigaction(number, &earlier_actions[number], nullptr);
  if (details->si_code <= 0 || number == SIGTRAP) raise(number);
}

bool set_up() {
  // The handler needs a stack of its own in case the kernel has overflowed the usual one.
  static std::array<char, 1 << 16> spare;
  stack_t stack{};
  sigaltstack(nullptr, &stack);
  if ((stack.ss_flags & SS_DISABLE) != 0) {
    stack = {.ss_sp = spare.data(), .ss_size = spare.size()};
    sigaltstack(&stack, nullptr);
  }
  if (__sanitizer_set_death_callback != nullptr)
    __sanitizer_set_death_callback(print_crash_message);
  return std::atexit(print_crash_message) == 0;
}

}  // namespace

CrashMessageGuard::CrashMessageGuard(std::string message) {
  crash_message = std::move(message);
  [[maybe_unused]] static const bool is_set_up = set_up();
  struct sigaction action = {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int number : fatal_signals) sigaction(number, &action, &earlier_actions[number]);
}

CrashMessageGuard::~CrashMessageGuard() {
  crash_message.clear();
  for (const int number : fatal_signals) sigaction(number, &earlier_actions[number], nullptr);
}

}  // namespace shapefuzz

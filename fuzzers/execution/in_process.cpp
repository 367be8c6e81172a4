#include "fuzzers/execution/in_process.hpp"

#include <unistd.h>

#include <csignal>
#include <map>

#include "core/case_file.hpp"
#include "oracles/checked_contract.hpp"

// Null without a sanitizer.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" [[gnu::weak]] void __sanitizer_set_death_callback(void (*callback)());

namespace shapefuzz {
namespace {

constexpr std::array fatal_signals = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};

// Made before each call, since a dying process cannot be trusted to allocate.
std::string last_words;
std::array<struct sigaction, NSIG> earlier_actions;

void say_last_words() {
  if (write(STDERR_FILENO, last_words.data(), last_words.size()) >= 0) last_words.clear();
}

// The signal comes again, to whoever had it before.
void on_signal(int number, siginfo_t* details, void* /*context*/) {
  say_last_words();
  sigaction(number, &earlier_actions[number], nullptr);
  if (details->si_code <= 0 || number == SIGTRAP) raise(number);
}

class Deathwatch {
 public:
  explicit Deathwatch(std::string words) {
    last_words = std::move(words);
    [[maybe_unused]] static const bool is_set_up = set_up();
    struct sigaction action = {};
    action.sa_sigaction = on_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (const int number : fatal_signals) sigaction(number, &action, &earlier_actions[number]);
  }
  Deathwatch(const Deathwatch&) = delete;
  Deathwatch& operator=(const Deathwatch&) = delete;
  ~Deathwatch() {
    last_words.clear();
    for (const int number : fatal_signals) sigaction(number, &earlier_actions[number], nullptr);
  }

 private:
  static bool set_up() {
    // For a kernel that overflows its stack.
    static std::array<char, 1 << 16> spare;
    stack_t stack{};
    sigaltstack(nullptr, &stack);
    if ((stack.ss_flags & SS_DISABLE) != 0) {
      stack = {.ss_sp = spare.data(), .ss_size = spare.size()};
      sigaltstack(&stack, nullptr);
    }
    if (__sanitizer_set_death_callback != nullptr) __sanitizer_set_death_callback(say_last_words);
    return std::atexit(say_last_words) == 0;
  }
};

class AbortingWatch final : public Watch {
 public:
  void entering(GuardedCall&) override {}
  void leaving() override {}
  void consulting(bool) override {}
  void launching(const LaunchProgress&) override {}
  // A device cannot go on after either.
  void fault(const DeviceFault& fault) override { stop(fault.message); }
  void cannot_continue(const char* why) override { stop(why); }

 private:
  static void stop(const char* why) {
    fmt::print(stderr, "shapefuzz: the device stopped: {}\n", why);
    std::abort();
  }
};

struct Kernel {
  explicit Kernel(const RegisteredTarget& registered)
      : target(registered),
        contract(checked_contract(target.signature, target.abilities(), target.file, target.line)),
        examiner(*contract, watch) {}

  const RegisteredTarget& target;
  std::unique_ptr<const Contract> contract;
  AbortingWatch watch;
  Examiner examiner;
};

Kernel& kernel_named(const std::string& name) {
  static std::map<std::string, Kernel> kernels;
  return kernels.try_emplace(name, find_target(targets_of_this_program(), name)).first->second;
}

}  // namespace

const std::vector<RegisteredTarget>& targets_of_this_program() {
  static const std::vector<RegisteredTarget> targets = take_registered_targets();
  return targets;
}

const Contract& contract_of(const std::string& kernel) { return *kernel_named(kernel).contract; }

Verdict examine_here(const std::string& kernel, const Case& c) {
  const Deathwatch watch(fmt::format(
      "\nshapefuzz: {} ended the process on this case, which 'shapefuzz minimize' can shrink:\n{}",
      kernel, case_text(c)));
  return examine_here(kernel, c, Checks::all);
}

Verdict examine_here(const std::string& kernel, const Case& c, Checks checks) {
  Kernel& found = kernel_named(kernel);
  try {
    for (const Case& earlier : c.earlier)
      found.examiner.examine(found.target, earlier, Checks::single_run);
    return found.examiner.examine(found.target, c, checks);
  } catch (const Error&) {
    throw;
  } catch (const std::exception& exception) {
    return {Outcome::failed,
            {FailureKind::crash, std::string("uncaught exception: ") + exception.what()}};
  }
}

}  // namespace shapefuzz

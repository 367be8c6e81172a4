// This is the main file of a guest: see guest_protocol.hpp. shapefuzz compiles it along with the
// kernels. It lists them, and runs their calls.

#include <sys/prctl.h>

#include <cfenv>
#include <cstdlib>
#include <vector>

#include <shapefuzz/c_accessors.hpp>
#include <shapefuzz/guest_hooks.hpp>
#include <shapefuzz/reference.hpp>

// This is linked last, so the kernels' counters come to fill whole pages before it.
[[gnu::section("__sancov_cntrs"), gnu::aligned(4096), gnu::used]] char end_of_counters[4096];

namespace shapefuzz::guest {
namespace {

struct Registered {
  Function::Role role;
  shapefuzz_target target;
};

std::vector<Registered>& registered() {
  static std::vector<Registered> all;
  return all;
}

char* first_counter = end_of_counters;

// This runs before the kernels' static initializers, which may fail too.
[[gnu::constructor(101)]] void start() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  mailbox = static_cast<Mailbox*>(
      mmap(nullptr, sizeof(Mailbox), PROT_READ | PROT_WRITE, MAP_SHARED, file_descriptor, 0));
  if (mailbox == MAP_FAILED) _exit(2);
  static char signal_stack[1 << 18];
  const stack_t stack = {.ss_sp = signal_stack, .ss_size = sizeof signal_stack};
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, hang_signal})
    sigaction(number, &action, nullptr);
  std::set_terminate(on_terminate);
  std::atexit([] { crash("exit was called"); });
}

void list(bool is_traced) {
  mailbox->counter_count = is_traced ? 0 : end_of_counters - first_counter;
  if (mailbox->counter_count > 0 &&
      mmap(first_counter, mailbox->counter_count, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
           file_descriptor, counters_offset) == MAP_FAILED)
    _exit(2);
  mailbox->function_count =
      static_cast<int>(std::min(registered().size(), std::size(mailbox->functions)));
  for (int index = 0; index < mailbox->function_count; ++index) {
    const auto& [role, target] = registered()[index];
    Function& function = mailbox->functions[index];
    function.role = role;
    function.line = target.line;
    set_text(function.name, target.name);
    set_text(function.signature, target.signature);
    set_text(function.file, target.file);
  }
  send(Message::listing);
}

void run() {
  heap.is_guarding = true;
  ++calls_begun;
  const shapefuzz_target& target = registered()[mailbox->function].target;
  const auto call = [&](bool is_tight) {
    fesetenv(FE_DFL_ENV);
    is_in_tight_run = is_tight;
    GuestCall(is_tight).run(target.run, target.user);
  };
  if (mailbox->has_tight_run && sigsetjmp(after_tight_run, 0) == 0) call(true);
  call(false);
  send(Message::returned);
}

}  // namespace
}  // namespace shapefuzz::guest

int main(int argc, char** /*argv*/) {
  using namespace shapefuzz::guest;
  for (list(argc > 1);; run()) receive();
}

bool shapefuzz::register_reference(const ReferenceDeclaration& reference) {
  shapefuzz_target target = {.name = reference.op, .file = reference.file, .line = reference.line};
  target.user = reinterpret_cast<void*>(reference.kernel);
  target.run = [](void* kernel, shapefuzz_call* call) {
    reinterpret_cast<void (*)(Call&)>(kernel)(Call::of(call));
  };
  guest::registered().push_back({guest::Function::Role::reference, target});
  return true;
}

extern "C" {

void shapefuzz_register_target(const shapefuzz_target* target) {
  using namespace shapefuzz::guest;
  registered().push_back({Function::Role::kernel, *target});
}

void shapefuzz_register_inference(const char* target, shapefuzz_function infer, void* user,
                                  bool is_partial) {
  using namespace shapefuzz::guest;
  for (const Registered& one : registered()) {
    if (user == nullptr && std::strcmp(one.target.name, target) == 0) user = one.target.user;
  }
  registered().push_back(
      {is_partial ? Function::Role::partial_inference : Function::Role::inference,
       {.name = target, .user = user, .run = infer}});
}

void __sanitizer_cov_8bit_counters_init(char* first, char* /*last*/) {
  shapefuzz::guest::first_counter = first;
}
}

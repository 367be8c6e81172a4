// This is the main file of a guest: see guest_protocol.hpp. shapefuzz compiles it along with the
// kernels. It runs their calls, and reports how they die.

#include <sys/prctl.h>
#include <ucontext.h>
#include <unwind.h>

#include <cfenv>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <shapefuzz/c_accessors.hpp>
#include <shapefuzz/guest_call.hpp>
#include <shapefuzz/guest_heap.hpp>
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
bool is_in_tight_run = false;
sigjmp_buf after_tight_run;

// The kernel may be right, and need the alignment that the tight run takes away. So that run counts
// only if it reaches a guard.
void leave_tight_run() {
  if (is_in_tight_run) siglongjmp(after_tight_run, 1);
}

// `instruction` is where the fault is, if the stack may not show that.
[[noreturn]] void die(Death death, const char* text, std::uint64_t instruction = 0) {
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

std::uint64_t instruction_of(const ucontext_t& context) {
#ifdef __riscv
  return context.uc_mcontext.__gregs[REG_PC];
#else
  return context.uc_mcontext.pc;
#endif
}

// Compilers trap with an illegal instruction on RISC-V.
bool is_a_trap(std::uint64_t instruction) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, reinterpret_cast<const void*>(instruction), sizeof bits);
  return (bits & 0xffff) == 0 || bits == 0xc0001073;
}

void on_signal(int number, siginfo_t* details, void* context) {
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

[[noreturn]] void crash(const char* text) {
  leave_tight_run();
  mailbox->numbers[1] = 0;
  die(Death::crash, text);
}

void on_terminate() {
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

void list() {
  mailbox->counter_count = end_of_counters - first_counter;
  if (mailbox->counter_count > 0)
    mmap(first_counter, mailbox->counter_count, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
         file_descriptor, counters_offset);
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

int main() {
  using namespace shapefuzz::guest;
  for (list();; run()) receive();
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

// The linker sends every call of these here, including those of `new` and `delete`.
void* __real_memalign(std::size_t alignment, std::size_t size);
void* __real_realloc(void* block, std::size_t size);
void __real_free(void* block);

void* __wrap_memalign(std::size_t alignment, std::size_t size) {
  void* block = shapefuzz::guest::heap.allocate(size, alignment);
  return block != nullptr ? block : __real_memalign(alignment, size);
}
void* __wrap_aligned_alloc(std::size_t alignment, std::size_t size) {
  return __wrap_memalign(alignment, size);
}
void* __wrap_malloc(std::size_t size) { return __wrap_memalign(alignof(std::max_align_t), size); }
int __wrap_posix_memalign(void** block, std::size_t alignment, std::size_t size) {
  *block = __wrap_memalign(alignment, size);
  return *block == nullptr ? ENOMEM : 0;
}
void* __wrap_calloc(std::size_t count, std::size_t each) {
  std::size_t size = 0;
  void* block = __builtin_mul_overflow(count, each, &size) ? nullptr : __wrap_malloc(size);
  return block == nullptr ? nullptr : std::memset(block, 0, size);
}
void __wrap_free(void* block) {
  using namespace shapefuzz::guest;
  if (!heap.holds(block)) return __real_free(block);
  if (const char* mistake = heap.release(block)) die(Death::heap_misuse, mistake);
}
void* __wrap_realloc(void* block, std::size_t size) {
  using shapefuzz::guest::heap;
  if (block != nullptr && !heap.holds(block)) return __real_realloc(block, size);
  void* moved = __wrap_malloc(size);
  if (moved == nullptr || block == nullptr) return moved;
  std::memcpy(moved, block, std::min(size, heap.size_of(block)));
  __wrap_free(block);
  return moved;
}

void __sanitizer_cov_8bit_counters_init(char* first, char* /*last*/) {
  shapefuzz::guest::first_counter = first;
}

// UBSan's smallest runtime has one function for each check, which is told nothing else.
#define SHAPEFUZZ_CHECK_FAILS(check, text)                              \
  void __ubsan_handle_##check() {                                       \
    shapefuzz::guest::leave_tight_run();                                \
    shapefuzz::guest::die(shapefuzz::guest::Death::failed_check, text); \
  }
SHAPEFUZZ_CHECK_FAILS(add_overflow_minimal_abort, "signed integer overflow in an addition")
SHAPEFUZZ_CHECK_FAILS(sub_overflow_minimal_abort, "signed integer overflow in a subtraction")
SHAPEFUZZ_CHECK_FAILS(mul_overflow_minimal_abort, "signed integer overflow in a multiplication")
SHAPEFUZZ_CHECK_FAILS(negate_overflow_minimal_abort, "signed integer overflow in a negation")
SHAPEFUZZ_CHECK_FAILS(divrem_overflow_minimal_abort, "division by zero, or one that overflows")
SHAPEFUZZ_CHECK_FAILS(shift_out_of_bounds_minimal_abort, "a shift is out of range")
SHAPEFUZZ_CHECK_FAILS(out_of_bounds_minimal_abort, "an index is out of an array's bounds")
SHAPEFUZZ_CHECK_FAILS(float_cast_overflow_minimal_abort,
                      "a float is outside the range of the integer that it is cast to")
SHAPEFUZZ_CHECK_FAILS(pointer_overflow_minimal_abort, "pointer arithmetic overflowed")
SHAPEFUZZ_CHECK_FAILS(type_mismatch_minimal_abort, "an access through a null pointer")
SHAPEFUZZ_CHECK_FAILS(load_invalid_value_minimal_abort, "a bool or an enum holds an invalid value")
SHAPEFUZZ_CHECK_FAILS(invalid_builtin_minimal_abort, "a builtin is given zero")
SHAPEFUZZ_CHECK_FAILS(vla_bound_not_positive_minimal_abort, "an array's length is not positive")
SHAPEFUZZ_CHECK_FAILS(nonnull_arg_minimal_abort, "null is passed where it may not be")
SHAPEFUZZ_CHECK_FAILS(nonnull_return_minimal_abort, "null is returned where it may not be")
SHAPEFUZZ_CHECK_FAILS(builtin_unreachable_minimal, "execution reached an unreachable point")
SHAPEFUZZ_CHECK_FAILS(missing_return_minimal, "a function ended without returning a value")
}

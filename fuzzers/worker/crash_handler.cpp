#include "fuzzers/worker/crash_handler.hpp"

#include <pthread.h>
#include <sanitizer/common_interface_defs.h>
#include <sys/prctl.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

#include <cfenv>
#include <cstdio>
#include <cstring>
#include <exception>

#include "fuzzers/execution/fault_context.hpp"
#include "fuzzers/execution/tight_run.hpp"
#include "fuzzers/generate/generate.hpp"
#include "fuzzers/worker/comparisons.hpp"
#include "fuzzers/worker/sanitizer.hpp"

namespace shapefuzz {
namespace {

// This is global because signal handlers and the sanitizers' hooks take no context argument.
CrashHandler* the_handler = nullptr;
std::atomic<pid_t> recording_thread = 0;
bool is_forked_copy = false;
thread_local bool is_main_thread = false;

void locate(std::uintptr_t instruction, CodeAddress& address) {
  void* offset = nullptr;
  address.module[0] = '\0';
  __sanitizer_get_module_and_offset_for_pc(reinterpret_cast<void*>(instruction),
                                           address.module.data(), address.module.size(), &offset);
  address.offset = reinterpret_cast<std::uintptr_t>(offset);
}

// Returns an address inside the call instruction, since a return address may belong to the next
// line.
std::uintptr_t call_before(const void* return_address) {
  return reinterpret_cast<std::uintptr_t>(return_address) - 1;
}

void push_frame(CrashRecord& crash, std::uintptr_t instruction) {
  if (crash.depth == crash.stack.size()) return;
  locate(instruction, crash.stack[crash.depth]);
  ++crash.depth;
}

_Unwind_Reason_Code on_frame(_Unwind_Context* context, void* record) {
  auto& crash = *static_cast<CrashRecord*>(record);
  int is_exact = 0;
  const std::uintptr_t instruction = _Unwind_GetIPInfo(context, &is_exact);
  if (instruction != 0) push_frame(crash, is_exact != 0 ? instruction : instruction - 1);
  return crash.depth < crash.stack.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
}

bool is_near_stack_pointer([[maybe_unused]] const void* address,
                           [[maybe_unused]] const ucontext_t& context) {
#ifdef __x86_64__
  return std::abs(reinterpret_cast<greg_t>(address) - context.uc_mcontext.gregs[REG_RSP]) < 0x10000;
#else
  return false;
#endif
}

// Whether an illegal instruction is one that another CPU may have, and so not a compiler's trap.
bool is_from_an_extension([[maybe_unused]] const std::uint8_t* code) {
#ifdef __x86_64__
  // These start VEX, EVEX, XOP and REX2.
  if (std::ranges::count(std::array{0xc4, 0xc5, 0x62, 0x8f, 0xd5}, *code) > 0) return true;
  while (*code == 0x66 || *code == 0xf2 || *code == 0xf3 || (*code & 0xf0) == 0x40) ++code;
  // The rest of the two-byte opcodes, but for ud2, ud1 and ud0.
  return code[0] == 0x0f && code[1] != 0x0b && code[1] != 0xb9 && code[1] != 0xff;
#else
  // Arm's `udf` has zeros in its upper half.
  return code[2] != 0 || code[3] != 0;
#endif
}

void on_signal(int number, siginfo_t* details, void* context) {
  if (number == hang_signal) {
    // The call may have returned just as the supervisor gave up on it.
    if (the_handler->is_in_kernel()) the_handler->die(FailureKind::hang, "the call did not return");
    return;
  }
  if (number == SIGILL && details->si_code > 0 &&
      is_from_an_extension(static_cast<const std::uint8_t*>(details->si_addr)))
    the_handler->die_of_error("the kernel needs an instruction set that this CPU lacks");
  const bool is_access = number == SIGSEGV || number == SIGBUS;
  const Text name = printed("SIG%s, %s", sigabbrev_np(number), sigdescr_np(number));
  the_handler->note_crash(is_access ? CrashType::bad_address : CrashType::other,
                          printed("SIG%s", sigabbrev_np(number)).data(), number);
  if (!is_access || details->si_code <= 0) the_handler->die(FailureKind::crash, name.data());
  if (details->si_code == SI_KERNEL)
    the_handler->die_of_corruption(FailureKind::crash, name.data());
  if (is_near_stack_pointer(details->si_addr, *static_cast<ucontext_t*>(context))) {
    the_handler->note_crash(CrashType::stack_overflow, "");
    the_handler->die(FailureKind::crash, "the stack overflowed");
  }
  the_handler->die_of_access(verb_of_fault(*static_cast<ucontext_t*>(context)), details->si_addr,
                             FailureKind::crash,
                             printed("%s at address %p", name.data(), details->si_addr).data());
}

void on_terminate() {
  if (std::current_exception() == nullptr)
    the_handler->die(FailureKind::crash, "std::terminate was called");
  try {
    throw;
  } catch (const TooCostly&) {
    the_handler->give_up();
  } catch (const Error& error) {
    the_handler->die_of_error(error.what());
  } catch (const std::exception& exception) {
    the_handler->note_crash(CrashType::other, exception.what());
    the_handler->die(FailureKind::crash,
                     printed("uncaught exception: %s", exception.what()).data());
  } catch (...) {
    the_handler->die(FailureKind::crash, "uncaught exception");
  }
}

void on_fork() {
  // The child must not outlive the worker, even if the supervisor is killed and cannot end it.
  // Linux sends this signal when the forking thread ends, so it is requested only for forks by the
  // main thread.
  if (is_main_thread && !is_forked_copy) prctl(PR_SET_PDEATHSIG, SIGKILL);
  is_forked_copy = true;
}

}  // namespace

CrashHandler::CrashHandler(WorkerStatus& status) : status_(status) {
  the_handler = this;
  // SA_ONSTACK uses the signal stack that the sanitizer gives each thread, so that a stack overflow
  // can be reported.
  struct sigaction action = {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS, hang_signal})
    sigaction(number, &action, nullptr);
  sanitizer::report_to(*this);
  // Nothing catches a kernel's exception, so this handler runs before any unwinding, and its stack
  // shows where the exception was thrown.
  std::set_terminate(on_terminate);
  is_main_thread = true;
  pthread_atfork(nullptr, nullptr, on_fork);
  std::at_quick_exit([] {
    if (!is_forked_copy) the_handler->die(FailureKind::crash, "quick_exit was called");
  });
  watch_for_exit();
}

void CrashHandler::watch_for_exit() {
  on_exit(
      [](int code, void*) {
        if (is_forked_copy) {
          std::fflush(nullptr);
          _exit(code);
        }
        the_handler->die(FailureKind::crash, printed("exit(%d) was called", code).data());
      },
      nullptr);
}

void CrashHandler::finish_loading() {
  if (is_forked_copy) _exit(0);
  fesetmode(FE_DFL_MODE);
  is_loading_ = false;
}

void CrashHandler::entering(GuardedCall& call) {
  call_ = &call;
  if (budget_ != nullptr) budget_->begin_call();
  sanitizer::before_call(call);
  max_steps_ = 0;
  status_.work.store(call.work(), std::memory_order_relaxed);
  status_.entries_and_exits.store(status_.entries_and_exits.load(std::memory_order_relaxed) + 1,
                                  std::memory_order_release);
}

void CrashHandler::leaving() {
  if (is_forked_copy) _exit(0);
  sanitizer::after_call(*call_);
  status_.entries_and_exits.store(status_.entries_and_exits.load(std::memory_order_relaxed) + 1,
                                  std::memory_order_release);
}

// Only the call's largest launch counts towards its time limit. If launches were added up, a loop
// that launches for ever would gain time faster than it spent it.
void CrashHandler::launching(const LaunchProgress& progress) {
  if (!is_in_kernel()) return;
  if (budget_ != nullptr) budget_->charge(progress);
  status_.work = std::max(status_.work.load(), call_->work() + work_per_thread * progress.threads);
  constexpr std::int64_t steps_per_report = 1 << 20;
  if (progress.steps < max_steps_ + steps_per_report) return;
  max_steps_ = progress.steps;
  ++status_.progress;
}

void CrashHandler::interpreting(int64_t work) {
  if (budget_ != nullptr) budget_->charge_interpreter(work);
}

void CrashHandler::begin_compiling(int cost) {
  if (budget_ != nullptr && cost > 0) budget_->charge_compilation(cost);
  status_.is_building = cost == 0;
  since_compilation_began_ = {};
  ++status_.compilations;
}

void CrashHandler::end_compiling() {
  status_.is_building = false;
  seconds_compiling_ += since_compilation_began_.seconds();
  ++status_.compilations;
}

void CrashHandler::within(const LaunchLimit& limit) { observe_limit(limit); }

bool CrashHandler::run_within(WorkBudget& budget, const std::function<void()>& run) {
  budget_ = &budget;
  budget.begin_case();
  try {
    if (setjmp(given_up_) == 0) run();
  } catch (const TooCostly&) {
    SHAPEFUZZ_ASSERT(budget.has_refused());
  }
  budget_ = nullptr;
  set_in_reference(false);
  if (is_in_kernel()) leaving();
  return !budget.has_refused();
}

DeviceMonitor* monitor_of_this_process() { return the_handler; }

void CrashHandler::fault(const DeviceFault& fault) {
  status_.crash.device_check = fault.kind == DeviceFault::Kind::unset ? DeviceCheck::unset_memory
                               : fault.kind == DeviceFault::Kind::divergence
                                   ? DeviceCheck::divergence
                                   : DeviceCheck::other;
  status_.crash.has_other_site = fault.other_site != nullptr;
  if (fault.other_site != nullptr) locate(call_before(fault.other_site), status_.crash.other_site);

  Text place{};
  const bool has_place = is_in_kernel() && call_->describe_address(fault.address, place);
  die(failure_kind_of(fault.kind),
      printed("%s%s%s", fault.message, has_place ? ", " : "", place.data()).data(), fault.site);
}

void CrashHandler::record(FailureKind kind, const char* message, std::span<void* const> stack) {
  claim_record();
  write_record(kind, message, stack);
  recording_thread = 0;
}

void CrashHandler::add_frames(const char* program, std::span<const std::uint64_t> instructions) {
  CrashRecord& crash = status_.crash;
  for (const std::uint64_t instruction : instructions) {
    if (crash.depth < crash.stack.size())
      crash.stack[crash.depth++] = {printed("%s", program), instruction};
  }
}

void CrashHandler::clear_record() {
  claim_record();
  status_.crash.state = CrashRecord::State::none;
  recording_thread = 0;
}

// Locks the crash record. A dying thread never unlocks it, so no other thread overwrites its
// record.
void CrashHandler::claim_record() {
  if (is_in_tight_run()) _exit(1);
  for (pid_t holder = 0; !recording_thread.compare_exchange_strong(holder, gettid()); holder = 0) {
    // This thread has faulted while recording, as when it unwinds a corrupt stack. The frames
    // written so far are kept.
    if (holder == gettid()) _exit(1);
    usleep(1000);
  }
}

void CrashHandler::write_record(FailureKind kind, const char* message,
                                std::span<void* const> stack) {
  CrashRecord& crash = status_.crash;
  crash.kind = kind;
  std::snprintf(crash.message.data(), crash.message.size(), "%s", message);
  crash.depth = 0;
  for (const void* return_address : stack) push_frame(crash, call_before(return_address));
  crash.state = CrashRecord::State::failure;
}

void CrashHandler::die_of_access(const char* verb, const void* address, FailureKind otherwise_kind,
                                 const char* otherwise) {
  Device* device = is_in_kernel() ? call_->device() : nullptr;
  if (const char* owner = device == nullptr ? nullptr : device->owner_of(address))
    die(FailureKind::memory,
        printed("host code %s %s through a device pointer", verb, owner).data());
  Text place{};
  if (!is_in_kernel() || !call_->describe_address(address, place))
    die_of_corruption(otherwise_kind, otherwise);
  die(FailureKind::memory, printed("%s %s", verb, place.data()).data());
}

void CrashHandler::note_crash(CrashType type, const char* reason, int signal) {
  if (is_forked_copy) return;
  // If a dying thread faults again, the details of its first failure are kept.
  if (recording_thread == gettid()) return;
  status_.crash.type = type;
  status_.crash.signal = signal;
  status_.crash.reason = printed("%s", reason);
}

void CrashHandler::note_access(int64_t bytes) {
  if (!is_forked_copy) status_.crash.access_bytes = bytes;
}

void CrashHandler::die_of_corruption(FailureKind kind, const char* message) {
  if (is_in_kernel() || !is_main_thread || call_ == nullptr || status_.is_in_reference)
    die(kind, message);
  finish(CrashRecord::State::failure, FailureKind::memory,
         printed("damaged the heap, which showed after the call as %s", message).data(), nullptr);
}

void CrashHandler::die_of_check(const char* message, const char* file, unsigned line,
                                unsigned column) {
  if (is_forked_copy || is_in_tight_run()) _exit(1);
  status_.crash.check_file = printed("%s", file);
  status_.crash.check_line = static_cast<int>(line);
  status_.crash.check_column = static_cast<int>(column);
  Text text = printed("%s", message);
  text[0] = static_cast<char>(std::tolower(text[0]));
  die(FailureKind::undefined, text.data());
}

void CrashHandler::die(FailureKind kind, const char* message, const void* site) {
  if (!is_in_kernel()) {
    if (!is_main_thread && call_ != nullptr)
      finish(CrashRecord::State::failure, kind, message, site);
    // Before the first call, any other thread must have been started by a static initializer.
    const char* culprit =
        error_prefix_outside_kernels(is_loading_ || !is_main_thread, status_.is_in_reference);
    die_of_error(printed("%s: %s", culprit, message).data());
  }
  Text thread{};
  if (Device* device = call_->device()) {
    device->report_earlier_fault();
    device->describe_thread(thread.data(), thread.size());
  }
  const bool is_named = thread[0] == '\0' || std::strstr(message, thread.data()) != nullptr;
  finish(CrashRecord::State::failure, kind,
         is_named ? message : printed("%s, in %s", message, thread.data()).data(), site);
}

void CrashHandler::die_of_error(const char* message) {
  finish(CrashRecord::State::error, FailureKind::crash, message, nullptr);
}

void CrashHandler::finish(CrashRecord::State state, FailureKind kind, const char* message,
                          const void* site) {
  if (is_forked_copy) _exit(1);
  if (state == CrashRecord::State::failure && is_in_kernel() && call_ != nullptr &&
      call_->sparse_run() != nullptr && call_->sparse_run()->may_fault_wrongly())
    finish(CrashRecord::State::given_up, kind, SparseRun::unreliable_note, nullptr);
  claim_record();
  void* const first_frame = const_cast<void*>(site);
  write_record(kind, message, std::span(&first_frame, site == nullptr ? 0 : 1));
  status_.crash.state = state;
  if (print_stack_ != nullptr && state == CrashRecord::State::failure) print_stack_();
  if (add_other_frames_ != nullptr) add_other_frames_();
  _Unwind_Backtrace(on_frame, &status_.crash);
  if (ftrylockfile(stdout) == 0) fflush_unlocked(stdout);
  _exit(1);
}

}  // namespace shapefuzz

#include "fuzzers/execution/tight_run.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>

#include "fuzzers/execution/fault_context.hpp"
#include "oracles/framework/compare.hpp"
#include "support/os/descriptor.hpp"

// Null without a sanitizer.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" [[gnu::weak]] void __sanitizer_set_death_callback(void (*callback)());

namespace shapefuzz {
namespace {

// This many cases at the start all get a tight run. A fault that shows on one size in eight escapes
// them about once in 70 times. As many runs again are spread over the next 40,000 cases offered.
constexpr int64_t first_runs = 32;
// After those, a run is due each time that the cases offered have grown by one part in this many.
constexpr int64_t growth_divisor = 4;
// The time limit for a tight run, since a misaligned kernel may never return. Small cases take a
// thousandth of this.
constexpr unsigned max_seconds = 1;

// The forked process's exit status. The numbers are unlike any that a kernel or a sanitizer gives.
enum Ending : std::uint8_t { inconclusive = 80, right, wrong, touched_guard, timed_out };

struct Report {
  int ending = inconclusive;
  std::string message;
};

// Reports nothing. The worker's own observer would write to memory that the supervisor reads.
class SilentObserver final : public CallObserver {
 public:
  void entering(GuardedCall&) override {}
  void leaving() override {}
  void set_in_reference(bool) override {}
  void launching(const LaunchProgress&) override {}
  void fault(const DeviceFault&) override { _exit(inconclusive); }
  void cannot_continue(const char*) override { _exit(inconclusive); }
};

// These are set only in the forked process. They are global because a signal handler reads them.
const GuardedCall* running_call = nullptr;
int report_descriptor = -1;

using Message = std::array<char, 256>;

void on_fault(int number, siginfo_t* details, void* context) {
  if (number == SIGALRM) _exit(timed_out);
  if (number != SIGSEGV || !running_call->is_past_a_tensor(details->si_addr)) _exit(inconclusive);
  Message place{};
  running_call->describe_address(details->si_addr, place);
  dprintf(report_descriptor, "%s %s", verb_of_fault(*static_cast<ucontext_t*>(context)),
          place.data());
  _exit(touched_guard);
}

// Ensures that, however the kernel ends, nothing is printed and no inherited handler runs.
void isolate() {
  const int nowhere = open("/dev/null", O_WRONLY);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, stream);
  struct sigaction action = {};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGALRM})
    sigaction(number, &action, nullptr);
  const auto leave = [] { _exit(inconclusive); };
  if (__sanitizer_set_death_callback != nullptr) __sanitizer_set_death_callback(leave);
  std::atexit(leave);
  alarm(max_seconds);
}

Report run_forked(const Contract& contract, const RegisteredTarget& target, const Case& c,
                  const OracleResult& answer, Fit fit) {
  auto [ours, theirs] = connected_pair();
  // With one thread there is nothing for fork's handlers to do, and ASan's take 10 ms.
  const pid_t child = _Fork();
  if (child < 0) fail("cannot fork: {}", std::strerror(errno));
  if (child == 0) {
    SilentObserver observer;
    GuardedCall call(contract, observer, fit);
    running_call = &call;
    report_descriptor = theirs.number();
    isolate();
    try {
      // A loose run is made with two different patterns beside the tensors, so that a kernel that
      // reads them cannot be right by chance.
      for (const std::uint16_t poison : {nan_poison, finite_poison}) {
        if (call.run(target, c, answer, poison).how != CallEnding::How::returned)
          _exit(inconclusive);
        if (fit == Fit::tight) break;
        const Differences differences = compare(answer.expected, call.read_outputs());
        if (differences.wrong > 0) _exit(wrong);
        if (differences.undecided > 0) _exit(inconclusive);
      }
      _exit(right);
    } catch (...) {
      _exit(inconclusive);
    }
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  Report report = {.ending = WIFEXITED(status) ? WEXITSTATUS(status) : inconclusive};
  Message message{};
  if (recv(ours.number(), message.data(), message.size() - 1, MSG_DONTWAIT) > 0)
    report.message = message.data();
  return report;
}

// A forked process has only the thread that forked, and would wait for the others for ever.
bool has_other_threads() {
  return std::ranges::distance(std::filesystem::directory_iterator("/proc/self/task")) > 1;
}

}  // namespace

bool is_in_tight_run() { return running_call != nullptr; }

bool TightRuns::is_due() {
  if (++offered_ < next_due_) return has_found_fault_;
  if (offered_ >= first_runs) next_due_ = offered_ + offered_ / growth_divisor;
  return true;
}

std::optional<Failure> TightRuns::sample(const RegisteredTarget& target, const Case& c,
                                         const OracleResult& answer, const GuardedCall& call) {
  if (needs_alignment_ || !target.may_be_forked() || !call.has_slack() || !is_due() ||
      has_other_threads())
    return std::nullopt;
  Report tight = run_forked(contract_, target, c, answer, Fit::tight);
  needs_alignment_ = tight.ending == timed_out;
  if (tight.ending != touched_guard) return std::nullopt;
  if (!has_found_fault_) {
    const int loose = run_forked(contract_, target, c, answer, Fit::loose).ending;
    needs_alignment_ = loose == wrong || loose == timed_out;
    if (loose != right) return std::nullopt;
  }
  has_found_fault_ = true;
  return Failure{FailureKind::memory, std::move(tight.message)};
}

}  // namespace shapefuzz

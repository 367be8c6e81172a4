// Kernels that misbehave towards their process. Those named right_* compute the right answer, and
// must raise no alarm.

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cfenv>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <thread>

#include <shapefuzz/shapefuzz.hpp>

namespace {

using shapefuzz::Call;

// Returns whether this is a case to misbehave on.
bool add(Call& call) {
  const float* a = call.in<float>("a");
  const float* b = call.in<float>("b");
  auto* y = call.out<float>("y");
  for (std::int64_t i = 0, n = call["n"]; i < n; ++i) y[i] = a[i] + b[i];
  return call["n"] > 5;
}

// In huge pages, which are quick to come by.
void take_memory(std::size_t bytes) {
  void* block = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(block, bytes, MADV_HUGEPAGE);
  std::memset(block, 1, bytes);
}

// The tests look for these processes afterwards.
void leave_a_daemon() {
  if (fork() != 0) return;
  setsid();
  if (fork() != 0) _exit(0);
  std::FILE* list = std::fopen("daemons", "a");
  if (list == nullptr) _exit(1);
  std::fprintf(list, "%d\n", getpid());
  std::fclose(list);
  sleep(100);
  _exit(0);
}

void act_on_load() {
  const char* setting = std::getenv("ON_LOAD");
  const std::string action = setting == nullptr ? "" : setting;
  if (action == "exit") std::exit(0);
  if (action == "_exit") _exit(0);
  if (action == "linger") {
    std::fesetround(FE_UPWARD);
    leave_a_daemon();
    fork();
  }
}

const bool has_loaded = (act_on_load(), true);

}  // namespace

#define ADD "Add(a: f32[n], b: f32[n]) -> y"

SHAPEFUZZ_KERNEL(exits_at_once, ADD) {
  if (add(call)) _exit(0);
}

SHAPEFUZZ_KERNEL(exits_quickly, ADD) {
  if (add(call)) std::quick_exit(3);
}

SHAPEFUZZ_KERNEL(closes_every_descriptor, ADD) {
  if (add(call)) closefrom(0);
}

SHAPEFUZZ_KERNEL(leaves_a_thread_that_crashes, ADD) {
  if (!add(call)) return;
  std::thread([] {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    std::abort();
  }).detach();
}

SHAPEFUZZ_KERNEL(floods_and_crashes, ADD) {
  if (!add(call)) return;
  std::fprintf(stderr, "%1000000d\n", 0);
  leave_a_daemon();
  wait(nullptr);
  std::abort();
}

// It stops at twice the limit, in case nothing else stops it.
SHAPEFUZZ_KERNEL(eats_memory, ADD " where n == 6") {
  for (int block = 0; block < 512; ++block) take_memory(16 << 20);
  add(call);
}

SHAPEFUZZ_KERNEL(right_with_a_helper_process, ADD) {
  add(call);
  if (call["n"] != 3) return;
  if (fork() == 0) std::exit(0);
  int status = 1;
  if (wait(&status) < 0 || status != 0) std::abort();
}

SHAPEFUZZ_KERNEL(right_with_a_daemon, ADD) {
  add(call);
  if (call["n"] == 3) leave_a_daemon();
}

SHAPEFUZZ_KERNEL(right_with_threads_that_pile_up, ADD) {
  add(call);
  std::thread(pause).detach();
}

SHAPEFUZZ_KERNEL(right_without_standard_descriptors, ADD) {
  static_cast<void>(std::getchar());
  for (const int descriptor : {0, 1, 2}) close(descriptor);
  add(call);
}

// Finds memory that a kernel leaks on every call.
//
// LeakSanitizer's scan takes milliseconds, so it is the last of three tests. First, a call must
// allocate more blocks than it frees. Second, so must two repeats of the call, which rules out
// caches and first-call setup. Third, the scan must find blocks that nothing points to.

#include <sanitizer/allocator_interface.h>
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>
#include <unistd.h>

#include "fuzzers/worker/sanitizer.hpp"

namespace shapefuzz {
namespace {

// The most cases that gain memory and are skipped between two checks.
constexpr int max_pause = 255;
// A scan that finds no leak means that the target keeps its memory on purpose. Scans are slow, so
// this many such cases are then skipped.
constexpr int pause_after_clean_scan = 20'000;

const CrashHandler* watched = nullptr;
std::atomic<int64_t> blocks_kept = 0;

// A block that was allocated while a call was repeated, and has not been freed. Its address is
// stored inverted, so that LeakSanitizer does not take this for a pointer to the block.
struct LiveBlock {
  std::atomic<std::uintptr_t> inverted;
  // The size is stored because ASan would end the process if it were asked for the size of a block
  // that another thread has just freed.
  std::atomic<std::size_t> size;
};
std::array<LiveBlock, 256> live_blocks;
std::atomic<bool> is_tracking = false;

void replace_block(std::uintptr_t from, std::uintptr_t to, std::size_t size) {
  for (LiveBlock& block : live_blocks) {
    if (std::uintptr_t expected = from; !block.inverted.compare_exchange_strong(expected, to))
      continue;
    if (to != 0) block.size = size;
    return;
  }
}

// The update is not atomic, since that would slow every allocation. Threads may make the count
// wrong, but it is only a hint.
void count_blocks(int64_t change) {
  blocks_kept.store(blocks_kept.load(std::memory_order_relaxed) + change,
                    std::memory_order_relaxed);
}

void on_malloc(const volatile void* block, std::size_t size) {
  if (!watched->is_in_kernel()) return;
  count_blocks(1);
  if (is_tracking) replace_block(0, ~reinterpret_cast<std::uintptr_t>(block), size);
}

void on_free(const volatile void* block) {
  if (watched->is_in_kernel()) count_blocks(-1);
  if (is_tracking) replace_block(~reinterpret_cast<std::uintptr_t>(block), 0, 0);
}

// This is not inlined, so that the block's address is off the stack before LeakSanitizer scans it.
[[gnu::noinline]] bool record_first_live_block(CrashHandler& handler) {
  for (const auto& [inverted, size] : live_blocks) {
    if (inverted == 0) continue;
    void* block = reinterpret_cast<void*>(~inverted);
    // One of the kernel's threads may have freed it since.
    if (__sanitizer_get_ownership(block) == 0) continue;
    std::array<void*, 12> stack{};
    int thread = 0;
    const std::size_t depth = __asan_get_alloc_stack(block, stack.data(), stack.size(), &thread);
    const std::string message =
        fmt::format("{} bytes allocated here are never freed, on every call", size.load());
    handler.record(FailureKind::leak, message.c_str(), std::span(stack).first(depth));
    return true;
  }
  return false;
}

class LeakDetector {
 public:
  // Installs allocation hooks. There must be only one LeakDetector in a process.
  explicit LeakDetector(CrashHandler& handler);

  // See sanitizer::check_for_leaks.
  void check(const std::function<void()>& repeat, bool may_skip);

 private:
  CrashHandler& handler_;
  // A target that caches by shape gains memory on most cases, so each check roughly doubles the
  // number of such cases that are skipped before the next.
  int pause_ = 0;
  int left_to_skip_ = 0;
};

std::optional<LeakDetector> leaks;

LeakDetector::LeakDetector(CrashHandler& handler) : handler_(handler) {
  watched = &handler;
  __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
}

void LeakDetector::check(const std::function<void()>& repeat, bool may_skip) {
  const auto has_grown = [] {
    return blocks_kept.load(std::memory_order_relaxed) != 0 && blocks_kept.exchange(0) > 0;
  };
  if (!has_grown() || (may_skip && left_to_skip_-- > 0)) return;
  left_to_skip_ = pause_ = std::min(2 * pause_ + 1, max_pause);

  repeat();
  if (!has_grown()) return;
  for (LiveBlock& block : live_blocks) block.inverted = 0;
  is_tracking = true;
  repeat();
  const bool keeps_growing = has_grown() && record_first_live_block(handler_);
  is_tracking = false;
  if (!keeps_growing) return;

  if (__lsan_do_recoverable_leak_check() != 0) _exit(1);
  handler_.clear_record();
  left_to_skip_ = pause_after_clean_scan;
}

}  // namespace

void sanitizer::watch_for_leaks(CrashHandler& handler) { leaks.emplace(handler); }

void sanitizer::check_for_leaks(const std::function<void()>& repeat, bool may_skip) {
  leaks->check(repeat, may_skip);
}

void sanitizer::ignoring_leaks(const std::function<void()>& run) {
  const __lsan::ScopedDisabler not_leaks;
  run();
}

}  // namespace shapefuzz

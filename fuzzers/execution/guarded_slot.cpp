#include "fuzzers/execution/guarded_slot.hpp"

#include <sys/mman.h>

#include <bit>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <utility>

#include <shapefuzz/repeating_memory.hpp>

#include "support/base/error.hpp"

// These are weak, and so null unless the program is linked with that sanitizer.
extern "C" {
// NOLINTBEGIN(bugprone-reserved-identifier)
[[gnu::weak]] void __asan_poison_memory_region(const volatile void* address, std::size_t size);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* address, std::size_t size);
[[gnu::weak]] void __msan_unpoison(const volatile void* address, std::size_t size);
// NOLINTEND(bugprone-reserved-identifier)
}

namespace shapefuzz {
namespace {

// Each guard covers all that a wrapped 32-bit index into 8-byte elements can reach. It takes only
// address space, and no memory.
constexpr std::size_t guard_bytes = std::size_t{1} << 36;
constexpr std::size_t canary_bytes = 128;
constexpr std::size_t smallest_slot = 1 << 16;
// Larger tensors are rare, and keeping their pages would make a long search grow.
constexpr std::size_t largest_kept = 1 << 24;

void poison(const std::byte* first, const std::byte* last) {
  if (__asan_poison_memory_region != nullptr) __asan_poison_memory_region(first, last - first);
}

void unpoison(std::span<std::byte> bytes) {
  if (__asan_unpoison_memory_region != nullptr)
    __asan_unpoison_memory_region(bytes.data(), bytes.size());
}

std::byte* end_of(std::span<std::byte> bytes) { return bytes.data() + bytes.size(); }

std::uint64_t word_at(const std::byte* address, std::uint16_t pattern) {
  const std::uint64_t word = pattern * 0x0001000100010001ULL;
  return reinterpret_cast<std::uintptr_t>(address) % 2 == 0 ? word : std::rotr(word, 8);
}

}  // namespace

void mark_as_set(const void* address, std::size_t bytes) {
  if (__msan_unpoison != nullptr) __msan_unpoison(address, bytes);
}

// This and find_other_than also work on canaries that ASan has poisoned, so the compiler must not
// turn them into library calls, which ASan would check.
[[clang::no_builtin, clang::no_sanitize("address")]] void fill_with(std::span<std::byte> bytes,
                                                                    std::uint16_t pattern) {
  const std::uint64_t word = word_at(bytes.data(), pattern);
  std::size_t at = 0;
  for (; at + 8 <= bytes.size(); at += 8) __builtin_memcpy_inline(&bytes[at], &word, 8);
  for (; at < bytes.size(); ++at) bytes[at] = static_cast<std::byte>(word >> at % 8 * 8);
}

[[clang::no_builtin, clang::no_sanitize("address")]] const std::byte* find_other_than(
    std::span<const std::byte> bytes, std::uint16_t pattern) {
  const std::uint64_t word = word_at(bytes.data(), pattern);
  std::size_t at = 0;
  std::uint64_t differences = 0;
  for (; at + 8 <= bytes.size(); at += 8) {
    std::uint64_t found = 0;
    __builtin_memcpy_inline(&found, &bytes[at], 8);
    differences |= found ^ word;
  }
  if (differences != 0) at = 0;
  while (at < bytes.size() && bytes[at] == static_cast<std::byte>(word >> at % 8 * 8)) ++at;
  return at == bytes.size() ? nullptr : &bytes[at];
}

GuardedSlot::GuardedSlot()
    : reservation_(
          static_cast<std::byte*>(mmap(nullptr, 2 * guard_bytes, PROT_NONE,
                                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))) {
  if (reservation_ == MAP_FAILED)
    fail("cannot reserve address space for a tensor: {}", std::strerror(errno));
}

GuardedSlot::~GuardedSlot() {
  if (!is_large_) unpoison(accessible_);
  munmap(reservation_, 2 * guard_bytes);
}

void GuardedSlot::grow(std::size_t bytes) {
  accessible_ = {reservation_ + guard_bytes, std::bit_ceil(std::max(bytes, smallest_slot))};
  if (mprotect(accessible_.data(), accessible_.size(), PROT_READ | PROT_WRITE) != 0) {
    fail("cannot map {} bytes for a tensor: {}", bytes, std::strerror(errno));
  }
  poison(accessible_.data(), end_of(accessible_));
}

// Returns the slot to the state in which it was made.
void GuardedSlot::release() {
  if (!std::exchange(is_large_, false)) unpoison(accessible_);
  if (!accessible_.empty() &&
      mmap(accessible_.data(), accessible_.size(), PROT_NONE,
           MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) == MAP_FAILED)
    fail("cannot release a tensor's memory: {}", std::strerror(errno));
  accessible_ = window_ = tensor_ = {};
}

std::span<std::byte> GuardedSlot::place_large(std::size_t bytes, std::size_t readable_after) {
  release();
  is_large_ = true;
  const std::size_t pages = (bytes + readable_after + bytes_per_page - 1) / bytes_per_page;
  accessible_ = {reservation_ + guard_bytes, pages * bytes_per_page};
  if (mprotect(accessible_.data(), accessible_.size(), PROT_READ | PROT_WRITE) != 0)
    fail("cannot map {} bytes for a tensor: {}", bytes, std::strerror(errno));
  // One write must not bring in a huge page.
  madvise(accessible_.data(), accessible_.size(), MADV_NOHUGEPAGE);
  slack_ = 0;
  return window_ = tensor_ = accessible_.first(bytes);
}

std::span<std::byte> GuardedSlot::place(const Placement& placement) {
  if (is_large_) release();
  poison(window_.data(), end_of(window_));
  if (window_.size() > largest_kept) madvise(accessible_.data(), accessible_.size(), MADV_DONTNEED);
  const std::size_t used = placement.offset + placement.bytes + placement.readable_after;
  const std::size_t padded =
      (used + placement.alignment - 1) / placement.alignment * placement.alignment;
  if (padded + canary_bytes > accessible_.size()) grow(padded + canary_bytes);

  window_ = placement.against_lower_guard ? accessible_.first(padded + canary_bytes)
                                          : accessible_.last(padded + canary_bytes);
  tensor_ = window_.subspan((placement.against_lower_guard ? 0 : canary_bytes) + placement.offset,
                            placement.bytes);

  canary_ = placement.canary;
  is_against_lower_guard_ = placement.against_lower_guard;
  slack_ = end_of(accessible_) - end_of(tensor_) - placement.readable_after;

  fill_with({window_.data(), tensor_.data()}, canary_);
  fill_with({end_of(tensor_), end_of(window_)}, canary_);
  unpoison({tensor_.data(), tensor_.size() + placement.readable_after});
  return tensor_;
}

void GuardedSlot::forbid() const { poison(tensor_.data(), end_of(tensor_)); }

void GuardedSlot::allow(std::size_t first, std::size_t bytes) const {
  unpoison({tensor_.data() + first, bytes});
}

const std::byte* GuardedSlot::find_damage() const {
  const std::byte* after = find_other_than({end_of(tensor_), end_of(window_)}, canary_);
  const std::byte* before = find_other_than({window_.data(), tensor_.data()}, canary_);
  return after != nullptr ? after : before;
}

bool GuardedSlot::surrounds(const void* address) const {
  return reinterpret_cast<std::uintptr_t>(address) -
             reinterpret_cast<std::uintptr_t>(reservation_) <
         2 * guard_bytes;
}

bool GuardedSlot::is_in_upper_guard(const void* address) const {
  return surrounds(address) && address >= end_of(accessible_);
}

void GuardedSlot::describe_address(const void* address, const char* name, long element_size,
                                   std::span<char> text) const {
  const long from_start = static_cast<const std::byte*>(address) - tensor_.data();
  const long from_end = from_start - static_cast<long>(tensor_.size());
  // The distance past the end includes the element accessed, so that x[n] and x[-1] are reported as
  // equally far from x.
  const long distance = from_start < 0 ? -from_start
                        : from_end < 0 ? from_start
                                       : (from_end / element_size + 1) * element_size;
  const char* relation = from_start < 0 ? "before" : from_end < 0 ? "into" : "past the end of";
  std::snprintf(text.data(), text.size(), "%ld byte%s %s %s", distance, distance == 1 ? "" : "s",
                relation, name);
}

}  // namespace shapefuzz

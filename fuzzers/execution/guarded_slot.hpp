// Provides memory for one tensor at a time, laid out so that stray accesses are detected.
//
//   | no access | poisoned ... canary | tensor | canary | no access |
//
// The tensor lies against one of the two guards, as closely as its alignment allows. The guards
// catch any code. ASan's poison catches instrumented code, to the byte. The canaries, which are
// known byte patterns, catch writes by prebuilt code. A slot is reused, since mapping one costs as
// much as forty small cases.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <shapefuzz/canaries.hpp>

namespace shapefuzz {

struct Placement {
  std::size_t bytes = 0;
  std::size_t alignment = 16;
  // How far past an aligned address the tensor starts.
  std::size_t offset = 0;
  // Bytes after the tensor that may be read, though not written.
  std::size_t readable_after = 0;
  bool against_lower_guard = false;
  std::uint16_t canary = canary_pattern;
};

class GuardedSlot {
 public:
  GuardedSlot();
  GuardedSlot(const GuardedSlot&) = delete;
  GuardedSlot& operator=(const GuardedSlot&) = delete;
  ~GuardedSlot();

  // Returns memory for a new tensor. The previous tensor's memory becomes invalid.
  std::span<std::byte> place(const Placement& placement);
  // Does the same for a tensor of gigabytes. Its pages hold zeros, and take memory only once they
  // are written. It starts at a page, and has no canaries.
  std::span<std::byte> place_large(std::size_t bytes, std::size_t readable_after);
  // `forbid` has ASan refuse any access to the tensor, and `allow` lifts that for a part of it.
  void forbid() const;
  void allow(std::size_t first, std::size_t bytes) const;

  std::span<std::byte> tensor() const { return tensor_; }
  // The tensor with its canaries.
  std::span<std::byte> window() const { return window_; }
  bool is_against_lower_guard() const { return is_against_lower_guard_; }
  std::uint16_t canary() const { return canary_; }
  // The bytes between the last one that may be read and the upper guard.
  std::size_t slack() const { return slack_; }

  // Returns an overwritten canary byte, preferring the first after the tensor, or null if none is.
  const std::byte* find_damage() const;
  // Whether the address is anywhere in this slot, including its guards.
  bool surrounds(const void* address) const;
  bool is_in_upper_guard(const void* address) const;
  // Writes text such as "4 bytes before x". It does not allocate, so signal handlers may call it.
  void describe_address(const void* address, const char* name, long element_size,
                        std::span<char> text) const;

 private:
  void grow(std::size_t bytes);
  void release();

  std::byte* reservation_;
  std::span<std::byte> accessible_;
  std::span<std::byte> window_;
  std::span<std::byte> tensor_;
  std::uint16_t canary_ = canary_pattern;
  std::size_t slack_ = 0;
  bool is_against_lower_guard_ = false;
  bool is_large_ = false;
};

// Tells MemorySanitizer, if it is there, that the engine has written these bytes.
void mark_as_set(const void* address, std::size_t bytes);

// Fills the bytes with a 16-bit pattern. The pattern starts at even addresses, so every aligned
// element of 2 or more bytes gets the same bits.
void fill_with(std::span<std::byte> bytes, std::uint16_t pattern);
// Returns the first byte that differs from what fill_with would write, or null.
const std::byte* find_other_than(std::span<const std::byte> bytes, std::uint16_t pattern);

// The patterns that fill outputs before a call. The first reads as NaN, which spreads to anything
// computed from it. The second is finite, and reveals an unwritten element where NaN is correct.
inline constexpr std::uint16_t nan_poison = 0x7ff5;
inline constexpr std::uint16_t finite_poison = 0x4b4b;

}  // namespace shapefuzz

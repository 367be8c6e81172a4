// Memory for one tensor at a time, in which stray accesses show.
//
//   | no access | poisoned ... canary | tensor | canary | no access |
//
// The tensor lies against one of the two guards, as closely as its alignment allows. Guards catch
// any code; ASan's poison catches instrumented code, to the byte; canaries catch the writes of
// prebuilt code. A slot is reused, since mapping one costs as much as forty small cases.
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

  // Gives up the previous tensor's memory.
  std::span<std::byte> place(const Placement& placement);
  std::span<std::byte> tensor() const { return tensor_; }
  std::uint16_t canary() const { return canary_; }
  // The bytes between the last one that may be read and the upper guard.
  std::size_t slack() const { return slack_; }

  // The first canary byte that was overwritten, or null.
  const std::byte* find_damage() const;
  bool surrounds(const void* address) const;
  bool is_in_upper_guard(const void* address) const;
  // "4 bytes before x". It allocates nothing, for use in signal handlers.
  void describe_address(const void* address, const char* name, long element_size,
                        std::span<char> text) const;

 private:
  void grow(std::size_t bytes);

  std::byte* reservation_;
  std::span<std::byte> accessible_;
  // The tensor with its canaries.
  std::span<std::byte> window_;
  std::span<std::byte> tensor_;
  std::uint16_t canary_ = canary_pattern;
  std::size_t slack_ = 0;
};

// Tells MemorySanitizer, if it is there, that the engine has written these bytes.
void mark_as_set(const void* address, std::size_t bytes);

// Repeats a 16-bit pattern, by address, so that an element's bits do not depend on where it is.
void fill_with(std::span<std::byte> bytes, std::uint16_t pattern);
const std::byte* find_other_than(std::span<const std::byte> bytes, std::uint16_t pattern);

// For outputs. NaN spoils whatever is computed from it; the finite one shows where NaN was right.
inline constexpr std::uint16_t nan_poison = 0x7ff5;
inline constexpr std::uint16_t finite_poison = 0x4b4b;

}  // namespace shapefuzz

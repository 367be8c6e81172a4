// The 16-bit patterns that fill the memory beside tensors, in the engine and in reproducers.
#pragma once

#include <cstddef>
#include <cstdint>

namespace shapefuzz {

// An input's is NaN as any float type, so that a result that depends on one is wrong.
inline constexpr std::uint16_t canary_pattern = 0x7fff;

// A stray store is often made from the bytes beside an input, and shows only if it changes what it
// lands on. So each tensor that is written has a canary of its own. `number` tells them apart.
//
// An output's is a small negative number, which nothing computed from NaN gives.
constexpr std::uint16_t output_canary(std::size_t number) {
  return 0xb5a3 + 0x0101 * (number % 64);
}
// Memory that is both read and written is NaN as an input is, with a payload of its own. A kernel
// that works in place may store a NaN back unchanged, and no one value is changed by every
// operator. So where a tensor lies against the lower guard, its canary varies with its size.
constexpr std::uint16_t shared_canary(std::size_t number, std::size_t bytes,
                                      bool against_lower_guard) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  constexpr std::uint16_t first_nan = 0x7ff1;
  return against_lower_guard ? ((bytes << 8) + number + 1) * golden_ratio >> 48
                             : first_nan + number % (canary_pattern - first_nan);
}

}  // namespace shapefuzz

// Defines the canaries: 16-bit patterns that fill the memory beside tensors, in the engine and in
// reproducers, so that a stray read or write shows.
#pragma once

#include <cstddef>
#include <cstdint>

namespace shapefuzz {

// An input's canary is NaN in every float type, so any result that depends on it is wrong.
inline constexpr std::uint16_t canary_pattern = 0x7fff;

// Returns an output's canary. A stray store shows only if it changes the memory, and it often
// copies another tensor's canary. So each output has a different one, chosen by `number`.
//
// The pattern is a small negative number, which no computation on an input's NaN gives.
constexpr std::uint16_t output_canary(std::size_t number) {
  return 0xb5a3 + 0x0101 * (number % 64);
}
// Returns the canary of a tensor that is both read and written. It is a NaN like an input's, with
// its own payload. But an in-place kernel may store a NaN back unchanged, and no single value is
// changed by every operator. So a tensor that lies against the lower guard page gets a pattern that
// varies with its size.
constexpr std::uint16_t shared_canary(std::size_t number, std::size_t bytes,
                                      bool against_lower_guard) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  constexpr std::uint16_t first_nan = 0x7ff1;
  return against_lower_guard ? ((bytes << 8) + number + 1) * golden_ratio >> 48
                             : first_nan + number % (canary_pattern - first_nan);
}

}  // namespace shapefuzz

// Provides a random number generator (SplitMix64) and hashes that give the same results everywhere.
// The standard engines are slow to seed, and the standard distributions differ between libraries.
#pragma once

#include <cstdint>
#include <string_view>

namespace shapefuzz {

// Mixes the bits of a number, with SplitMix64's finalizer.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

constexpr std::uint64_t combine(std::uint64_t hash, std::uint64_t value) {
  return scramble(hash * 0x9e3779b97f4a7c15 + value + 1);
}

// Hashes text. The result must be the same on every machine and in every release, since ids and
// seeds are made from it.
constexpr std::uint64_t stable_hash(std::string_view text) {
  std::uint64_t hash = 0;
  for (const char letter : text) hash = combine(hash, static_cast<unsigned char>(letter));
  return hash;
}

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(scramble(seed)) {}

  std::uint64_t bits() { return scramble(state_ += 0x9e3779b97f4a7c15); }
  // Returns a number from 0 to count - 1. A count of 0 stands for 2^64.
  std::uint64_t below(std::uint64_t count) {
    return count == 0 ? bits()
                      : static_cast<std::uint64_t>(static_cast<__uint128_t>(bits()) * count >> 64);
  }
  // Returns a number from `low` to `high` inclusive.
  std::int64_t between(std::int64_t low, std::int64_t high) {
    const auto first = static_cast<std::uint64_t>(low);
    return static_cast<std::int64_t>(first + below(static_cast<std::uint64_t>(high) - first + 1));
  }
  bool chance(int percent) { return between(0, 99) < percent; }
  // Returns a number in [0, 1).
  double uniform() {
    // The 53 bits are converted in two parts, since vector units convert only 32-bit integers.
    const std::uint64_t all = bits();
    return static_cast<int>(all >> 37) * 0x1p-27 +
           static_cast<int>(all >> 11 & 0x3ffffff) * 0x1p-53;
  }
  // Returns an approximately standard normal number: the sum of four uniform numbers, centred and
  // scaled.
  double normal() {
    const std::uint64_t all = bits();
    const std::uint64_t sum =
        (all & 0xffff) + (all >> 16 & 0xffff) + (all >> 32 & 0xffff) + (all >> 48);
    return (static_cast<int>(sum) - 131070.3) * (1.7320508075688772 / 65536);
  }

 private:
  std::uint64_t state_;
};

}  // namespace shapefuzz

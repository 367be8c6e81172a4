// Computes the exponential in a way that the compiler can vectorise, as it cannot std::exp.
#pragma once

#include <bit>
#include <cstdint>
#include <numbers>

namespace shapefuzz {

// Returns e^x within one unit in the last place, for x from -1000 to 0. It splits x into
// `halvings * ln 2 + r`, and sums the Taylor series of e^r.
[[gnu::always_inline]] inline double exp_by_series(double x) {
  // Adding this to a double rounds it to an integer, which is left in the sum's low bits.
  constexpr double shifter = 0x1.8p52;
  const auto power_of_two = [](double whole) {
    return std::bit_cast<double>((std::bit_cast<std::uint64_t>(whole + shifter) + 1023) << 52);
  };
  const double halvings = x * std::numbers::log2e + shifter - shifter;
  // ln 2 is split in two. The first part has few enough bits for its product to be exact.
  const double r = x - halvings * 0x1.62e42feep-1 - halvings * 0x1.a39ef35793c76p-33;
  const double r2 = r * r;
  const double r4 = r2 * r2;
  const double low = 1.0 / 2 + r * (1.0 / 6) + r2 * (1.0 / 24 + r * (1.0 / 120));
  const double middle = 1.0 / 720 + r * (1.0 / 5040) + r2 * (1.0 / 40320 + r * (1.0 / 362880));
  const double high =
      1.0 / 3628800 + r * (1.0 / 39916800) + r2 * (1.0 / 479001600 + r * (1.0 / 6227020800));
  const double series = 1 + (r + r2 * (low + r4 * (middle + r4 * high)));
  // The power of two is applied in two steps, since the result may be subnormal.
  const double half = halvings / 2 + shifter - shifter;
  return series * power_of_two(half) * power_of_two(halvings - half);
}

}  // namespace shapefuzz

// Integers that are in the order of the real numbers they stand for. NaN has none.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>

namespace shapefuzz {

inline std::int64_t ordinal_of(double real) {
  const auto size = std::bit_cast<std::int64_t>(std::fabs(real));
  return real < 0 ? -size : size;
}

inline double real_at(std::int64_t ordinal) {
  const auto size = std::bit_cast<double>(std::abs(ordinal));
  return ordinal < 0 ? -size : size;
}

}  // namespace shapefuzz

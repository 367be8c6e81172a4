// Maps doubles to integers of the same order and back, so that code which compares integers can
// handle reals. Both zeros map to 0. NaN must not be passed.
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

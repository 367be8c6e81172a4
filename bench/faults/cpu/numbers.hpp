// What the CPU pairs share: 16-bit floats, and a little arithmetic on sizes.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "bench/faults/pair.hpp"

namespace pairs {

using std::int16_t;
using std::int32_t;
using std::int64_t;
using std::int8_t;
using std::uint16_t;
using std::uint32_t;
using std::uint8_t;

using Half = _Float16;

inline uint32_t bits_of(float value) { return __builtin_bit_cast(uint32_t, value); }
inline float float_of(uint32_t bits) { return __builtin_bit_cast(float, bits); }

struct BFloat16 {
  uint16_t bits;

  BFloat16(float value) {
    const uint32_t all = bits_of(value);
    bits = std::isnan(value) ? 0x7fc0 : (all + 0x7fff + (all >> 16 & 1)) >> 16;
  }
  operator float() const { return float_of(uint32_t{bits} << 16); }
};

constexpr int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }
constexpr int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }
constexpr int64_t ceil_div(int64_t a, int64_t b) { return (a + b - 1) / b; }

inline int64_t product(shapefuzz::Ints dims, int64_t first, int64_t last) {
  int64_t result = 1;
  for (int64_t axis = first; axis < last; ++axis) result *= dims[axis];
  return result;
}

// NaN wins.
inline float maximum(float a, float b) { return a > b || std::isnan(a) ? a : b; }

// Zeroed heap memory. <vector> would double the time that these files take to compile.
template <class T>
class Scratch {
 public:
  explicit Scratch(int64_t size) : data_(new T[size]()) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { delete[] data_; }

  operator T*() const { return data_; }

 private:
  T* data_;
};

}  // namespace pairs

// Dispatches from a tensor's dtype to a C++ type. Each function calls `body` with a value of that
// type.
#pragma once

#include <cstdint>

#include <shapefuzz/dtype.hpp>

namespace kernels {

// Uses an unsigned integer of the element's size. That can copy any type, and its sums wrap around
// as those of signed integers do on the hardware.
template <class Body>
void with_word_type(shapefuzz::DType dtype, Body body) {
  switch (size_of(dtype)) {
    case 1: return body(std::uint8_t{});
    case 2: return body(std::uint16_t{});
    case 4: return body(std::uint32_t{});
    default: return body(std::uint64_t{});
  }
}

// The dtype must be f32 or f64.
template <class Body>
void with_float_type(shapefuzz::DType dtype, Body body) {
  dtype == shapefuzz::DType::f32 ? body(float{}) : body(double{});
}

// The dtype must be i32 or i64. The C++ type is unsigned, so that sums wrap around.
template <class Body>
void with_integer_type(shapefuzz::DType dtype, Body body) {
  dtype == shapefuzz::DType::i32 ? body(std::uint32_t{}) : body(std::uint64_t{});
}

// The dtype must be f32, f64, i32 or i64.
template <class Body>
void with_number_type(shapefuzz::DType dtype, Body body) {
  is_float(dtype) ? with_float_type(dtype, body) : with_integer_type(dtype, body);
}

}  // namespace kernels

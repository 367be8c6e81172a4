// Walks a tensor's elements in row-major order.
#pragma once

#include <span>

#include "tritonsim/ir.hpp"

namespace shapefuzz::tritonsim {

inline Dims row_major_strides(const Dims& dims) {
  Dims strides(dims.size(), 1);
  for (std::size_t axis = dims.size(); axis > 1; --axis)
    strides[axis - 2] = strides[axis - 1] * dims[axis - 1];
  return strides;
}

// Calls `visit` with each element's offset under these strides.
template <class Visit>
void for_each_offset(std::span<const std::int64_t> dims, std::span<const std::int64_t> strides,
                     const Visit& visit, std::int64_t first = 0) {
  if (dims.empty()) return visit(first);
  const std::int64_t count = dims[0], stride = strides[0];
  if (dims.size() == 1) {
    for (std::int64_t i = 0; i < count; ++i) visit(first + i * stride);
    return;
  }
  for (std::int64_t i = 0; i < count; ++i)
    for_each_offset(dims.subspan(1), strides.subspan(1), visit, first + i * stride);
}

// Copies the elements at those offsets to consecutive places.
template <class T>
void gather_strided(const T* from, const Dims& dims, const Dims& strides, T* __restrict to) {
  if (dims.empty()) return void(*to = *from);
  const std::int64_t length = dims.back(), step = strides.back();
  for_each_offset(std::span(dims).first(dims.size() - 1), strides, [&](std::int64_t row) {
    if (step == 0) {
      std::fill_n(to, length, from[row]);
    } else if (step == 1) {
      std::copy_n(from + row, length, to);
    } else {
      for (std::int64_t i = 0; i < length; ++i) to[i] = from[row + i * step];
    }
    to += length;
  });
}

}  // namespace shapefuzz::tritonsim

// The element types of tensors.
#pragma once

#include <cstdint>

namespace shapefuzz {

enum class DType : std::uint8_t { f16, bf16, f32, f64, i8, i16, i32, i64, u8, boolean };

inline constexpr int dtype_count = 10;

// The name that signatures and case files use.
constexpr const char* name_of(DType dtype) {
  constexpr const char* names[] = {"f16", "bf16", "f32", "f64", "i8",
                                   "i16", "i32",  "i64", "u8",  "bool"};
  return names[static_cast<int>(dtype)];
}

constexpr int size_of(DType dtype) {
  constexpr int sizes[] = {2, 2, 4, 8, 1, 2, 4, 8, 1, 1};
  return sizes[static_cast<int>(dtype)];
}

constexpr bool is_float(DType dtype) { return dtype <= DType::f64; }

// Lets a kernel write `call.dtype("x") == "f16"`.
constexpr bool operator==(DType dtype, const char* name) {
  return __builtin_strcmp(name_of(dtype), name) == 0;
}

}  // namespace shapefuzz

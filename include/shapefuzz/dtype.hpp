// Defines the element types of tensors. Everything that shapefuzz knows about a type is in its row
// of the table below, so adding a type means adding a row.
#pragma once

#include <cstdint>
#include <type_traits>

// The columns are those of DTypeInfo.
// clang-format off
#define SHAPEFUZZ_DTYPES(ROW)                                                                                  \
  ROW(f16,     "f16",    floating,         16,  5, ieee,  2, 10, "FLOAT16",      "float16",        "_Float16") \
  ROW(bf16,    "bf16",   floating,         16,  8, ieee,  3, 16, "BFLOAT16",     "bfloat16",       "__bf16")   \
  ROW(f32,     "f32",    floating,         32,  8, ieee,  0,  1, "FLOAT",        "float32",        "float")    \
  ROW(f64,     "f64",    floating,         64, 11, ieee,  1, 11, "DOUBLE",       "float64",        "double")   \
  ROW(i8,      "i8",     signed_integer,    8,  0, none,  7,  3, "INT8",         "int8",           "int8_t")   \
  ROW(i16,     "i16",    signed_integer,   16,  0, none,  6,  5, "INT16",        "int16",          "int16_t")  \
  ROW(i32,     "i32",    signed_integer,   32,  0, none,  5,  6, "INT32",        "int32",          "int32_t")  \
  ROW(i64,     "i64",    signed_integer,   64,  0, none,  4,  7, "INT64",        "int64",          "int64_t")  \
  ROW(u8,      "u8",     unsigned_integer,  8,  0, none,  8,  2, "UINT8",        "uint8",          "uint8_t")  \
  ROW(u16,     "u16",    unsigned_integer, 16,  0, none, 10,  4, "UINT16",       "uint16",         "uint16_t") \
  ROW(boolean, "bool",   boolean,           8,  0, none,  9,  9, "BOOL",         "bool",           "bool")     \
  ROW(u32,     "u32",    unsigned_integer, 32,  0, none, 11, 12, "UINT32",       "uint32",         "uint32_t") \
  ROW(u64,     "u64",    unsigned_integer, 64,  0, none, 12, 13, "UINT64",       "uint64",         "uint64_t") \
  ROW(f8e4m3,  "f8e4m3", floating,          8,  4, nan,  13, 17, "FLOAT8E4M3FN", "float8_e4m3fn",  "uint8_t")  \
  ROW(f8e5m2,  "f8e5m2", floating,          8,  5, ieee, 14, 19, "FLOAT8E5M2",   "float8_e5m2",    "uint8_t")  \
  ROW(f8e8m0,  "f8e8m0", floating,          8,  8, nan,  18, 24, "FLOAT8E8M0",   "float8_e8m0fnu", "uint8_t")  \
  ROW(i4,      "i4",     signed_integer,    4,  0, none, 15, 22, "INT4",         "int4",           "uint8_t")  \
  ROW(u4,      "u4",     unsigned_integer,  4,  0, none, 16, 21, "UINT4",        "uint4",          "uint8_t")  \
  ROW(f4e2m1,  "f4e2m1", floating,          4,  2, none, 17, 23, "FLOAT4E2M1",   "float4_e2m1fn",  "uint8_t")
// clang-format on

namespace shapefuzz {

#define SHAPEFUZZ_ROW(id, ...) id,
enum class DType : std::uint8_t { SHAPEFUZZ_DTYPES(SHAPEFUZZ_ROW) };
#undef SHAPEFUZZ_ROW

enum class DTypeKind : std::uint8_t { floating, signed_integer, unsigned_integer, boolean };

// The values of a float that are not finite. `ieee` has infinities and NaN, as in IEEE 754. `nan`
// has no infinity, and only the highest pattern of bits is NaN.
enum class Specials : std::uint8_t { ieee, nan, none };

struct DTypeInfo {
  DType dtype;
  // As signatures, case files and stored rules write it.
  const char* name;
  DTypeKind kind;
  int bits;
  // A float has IEEE 754's layout: a sign, an exponent of this many bits, and a fraction. If the
  // exponent takes every bit, the type holds only positive powers of two.
  int exponent_bits;
  Specials specials;
  // Shrinking prefers a lower number. A corpus records a choice of type in this order, so a new
  // type takes the next number.
  int simplicity;
  // As in ONNX's TensorProto.DataType.
  int onnx_number;
  const char* onnx_name;
  // As in NumPy, ml_dtypes and PyTorch.
  const char* numpy_name;
  // The type that a C++ kernel reads it as.
  const char* cpp_name;
  // The enumerator, for generated code.
  const char* identifier;

  constexpr bool is_only_an_exponent() const { return exponent_bits == bits; }
  constexpr int fraction_bits() const {
    return is_only_an_exponent() ? 0 : bits - 1 - exponent_bits;
  }
  constexpr int exponent_bias() const { return (1 << (exponent_bits - 1)) - 1; }
};

#define SHAPEFUZZ_ROW(id, name, kind, bits, exponent_bits, specials, ...) \
  {DType::id, name, DTypeKind::kind, bits, exponent_bits, Specials::specials, __VA_ARGS__, #id},
inline constexpr DTypeInfo dtype_table[] = {SHAPEFUZZ_DTYPES(SHAPEFUZZ_ROW)};
#undef SHAPEFUZZ_ROW

inline constexpr int dtype_count = sizeof dtype_table / sizeof(DTypeInfo);

constexpr const DTypeInfo& info_of(DType dtype) { return dtype_table[static_cast<int>(dtype)]; }
constexpr const char* name_of(DType dtype) { return info_of(dtype).name; }
// Whether a kernel gets two elements in each byte, with the first in the low half.
constexpr bool is_packed(DType dtype) { return info_of(dtype).bits < 8; }
// Returns the size of the C++ type that a kernel reads, which is a byte for a packed type.
constexpr int size_of(DType dtype) { return (info_of(dtype).bits + 7) / 8; }
// Returns the bytes that `count` consecutive elements take in a kernel's memory.
constexpr std::int64_t bytes_for(DType dtype, std::int64_t count) {
  return (count * info_of(dtype).bits + 7) / 8;
}
constexpr bool is_float(DType dtype) { return info_of(dtype).kind == DTypeKind::floating; }
constexpr bool is_unsigned(DType dtype) {
  return info_of(dtype).kind == DTypeKind::unsigned_integer;
}

// Returns whether a type is a float of under 32 bits. Kernels store such a type, but usually
// compute in f32.
constexpr bool is_narrow_float(DType dtype) { return is_float(dtype) && info_of(dtype).bits < 32; }

// Returns whether a type is a float of 8 bits or fewer. It holds quantized values, and no kernel
// computes in it.
constexpr bool is_small_float(DType dtype) { return is_float(dtype) && info_of(dtype).bits <= 8; }

// Lets a kernel write `call.dtype("x") == "f16"`.
constexpr bool operator==(DType dtype, const char* name) {
  return __builtin_strcmp(name_of(dtype), name) == 0;
}

// A zero of the plain C++ type that stores one element. A narrow float is stored as its bits, and a
// bool as a byte.
template <DType Type>
constexpr auto stored_zero() {
  constexpr int bits = info_of(Type).bits;
  if constexpr (is_float(Type) && !is_narrow_float(Type)) {
    return std::conditional_t<bits == 32, float, double>();
  } else {
    using Word = std::conditional_t<
        bits <= 8, std::uint8_t,
        std::conditional_t<bits == 16, std::uint16_t,
                           std::conditional_t<bits == 32, std::uint32_t, std::uint64_t>>>;
    return std::conditional_t<info_of(Type).kind == DTypeKind::signed_integer,
                              std::make_signed_t<Word>, Word>();
  }
}

template <DType Type>
using StoredAs = decltype(stored_zero<Type>());

// Calls `visit` with a zero of the type that stores a dtype.
template <class Visit>
auto with_stored_type(DType dtype, const Visit& visit) {
#define SHAPEFUZZ_ROW(id, ...) \
  case DType::id: return visit(StoredAs<DType::id>());
  // NOLINTNEXTLINE(bugprone-branch-clone): some types are stored alike.
  switch (dtype) { SHAPEFUZZ_DTYPES(SHAPEFUZZ_ROW) }
#undef SHAPEFUZZ_ROW
  __builtin_unreachable();
}

}  // namespace shapefuzz

// Describes a PTX arithmetic instruction in 8 bytes. The lowering tool decodes the instruction's
// text into this form, and the runtime computes its result.
#pragma once

#include <cstdint>

namespace shapefuzz::cudasim {

enum class Opcode : std::uint8_t {
  // For integers and floats.
  add,
  subtract,
  multiply,
  multiply_add,
  divide,
  absolute,
  negate,
  minimum,
  maximum,
  test,  // setp: gives 0 or 1.
  set,   // set: gives 0 if false. If true, gives 1.0 as a float or all ones as an integer.
  convert,
  // For floats.
  reciprocal,
  square_root,
  reciprocal_square_root,
  exp2,
  log2,
  sine,
  cosine,
  tanh,
  // For integers.
  remainder,
  bit_and,
  bit_or,
  bit_xor,
  bit_not,
  shift_left,
  shift_right,
  funnel_shift,
  population_count,
  leading_zeros,
  reverse_bits,
  find_highest_bit,
  find_nth_bit,
  extract_field,
  insert_field,
  bit_mask,
  lookup_logic,
  permute_bytes,
  absolute_difference,
  average,
  dot_product,
  increment,
  decrement,
};

// The functions below depend on this order. Only the factors of matrix products are 8-bit floats.
enum class Scalar : std::uint8_t {
  u8,
  u16,
  u32,
  u64,
  s8,
  s16,
  s32,
  s64,
  f16,
  bf16,
  f32,
  f64,
  e4m3,
  e5m2
};

constexpr bool is_float(Scalar type) { return type >= Scalar::f16; }
constexpr bool is_signed(Scalar type) { return type >= Scalar::s8 && type <= Scalar::s64; }
constexpr int width_of(Scalar type) {
  if (type == Scalar::f16) return 16;
  if (type == Scalar::e5m2) return 8;
  return 8 << (static_cast<int>(type) % 4);
}

enum class Rounding : std::uint8_t { nearest, toward_zero, down, up };

// A comparison is the set of outcomes for which it holds.
namespace outcome {
constexpr std::uint8_t less = 1;
constexpr std::uint8_t equal = 2;
constexpr std::uint8_t greater = 4;
constexpr std::uint8_t unordered = 8;
}  // namespace outcome

enum class Modifier : std::uint8_t {
  flush_subnormals,
  saturate,
  relu,
  propagate_nan,
  approximate,
  to_integral,
  high,
  wide,
  clamp,
  left,
  shift_amount,
  accumulate,
};

// Lowered code passes this to the runtime as one 64-bit integer.
struct Instruction {
  Opcode opcode = Opcode::add;
  Scalar type = Scalar::u32;    // The result's type.
  Scalar source = Scalar::u32;  // The operands' type: the last one that the instruction names.
  Rounding rounding = Rounding::nearest;
  std::uint8_t outcomes = 0;  // For a comparison, a set of `outcome` bits.
  std::uint8_t lanes = 1;     // How many values are packed in each 32-bit operand.
  std::uint16_t modifiers = 0;

  constexpr bool has(Modifier modifier) const {
    return (modifiers >> static_cast<int>(modifier) & 1) != 0;
  }
  constexpr void add(Modifier modifier) { modifiers |= 1 << static_cast<int>(modifier); }
};
static_assert(sizeof(Instruction) == 8);

}  // namespace shapefuzz::cudasim

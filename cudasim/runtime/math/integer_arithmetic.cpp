// Computes PTX's integer, bit and packed-integer instructions, as the PTX ISA defines them.

#include <algorithm>
#include <bit>

#include "cudasim/runtime/math/arithmetic.hpp"
#include "cudasim/runtime/math/numbers.hpp"

namespace shapefuzz::cudasim {
namespace {

using Bits = std::uint64_t;

Integer product(const Instruction& instruction, Integer a, Integer b) {
  const auto whole = static_cast<unsigned __int128>(a) * static_cast<unsigned __int128>(b);
  return static_cast<Bits>(instruction.has(Modifier::high) ? whole >> width_of(instruction.type)
                                                           : whole);
}

Bits funnel_shift(const Instruction& instruction, Bits low, Bits high, std::uint32_t count) {
  count = instruction.has(Modifier::clamp) ? std::min(count, 32U) : count % 32;
  const Bits both = high << 32 | (low & low_bits(32));
  return instruction.has(Modifier::left) ? both << count >> 32 : both >> count;
}

Bits find_highest_bit(const Instruction& instruction, Integer value) {
  const int length = std::bit_width(static_cast<Bits>(value < 0 ? ~value : value));
  if (length == 0) return low_bits(32);
  return instruction.has(Modifier::shift_amount) ? width_of(instruction.type) - length : length - 1;
}

Bits find_nth_bit(std::uint32_t mask, std::uint32_t base, std::int32_t offset) {
  if (offset == 0) return base < 32 && (mask & bit(base)) != 0 ? base : low_bits(32);
  const int step = offset > 0 ? 1 : -1;
  for (std::uint32_t position = base; position < 32; position += step) {
    if ((mask & bit(position)) != 0) offset -= step;
    if (offset == 0) return position;
  }
  return low_bits(32);
}

Integer extract_field(Scalar type, Integer value, std::uint8_t position, std::uint8_t length) {
  if (length == 0) return 0;
  return extend(value >> std::min<int>(position, 64), std::min<int>(length, 64), is_signed(type));
}

Bits insert_field(Bits field, Bits into, std::uint8_t position, std::uint8_t length) {
  if (position >= 64) return into;
  const Bits mask = low_bits(length) << position;
  return (into & ~mask) | (field << position & mask);
}

Bits bit_mask(const Instruction& instruction, std::uint32_t position, std::uint32_t length) {
  if (!instruction.has(Modifier::clamp)) return low_bits(length % 32) << position % 32;
  return low_bits(length) << std::min(position, 32U);
}

Bits lookup_logic(Bits a, Bits b, Bits c, std::uint8_t table) {
  Bits result = 0;
  for_each_bit(table, [&](int row) {
    result |= ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
  });
  return result;
}

Bits permute_bytes(Bits low, Bits high, Bits selectors) {
  const Bits both = high << 32 | (low & low_bits(32));
  Bits result = 0;
  for (int index = 0; index < 4; ++index) {
    const Bits selector = selectors >> 4 * index;
    Bits byte = both >> 8 * (selector & 7) & 0xff;
    if ((selector & 8) != 0) byte = byte >= 0x80 ? 0xff : 0;
    result |= byte << 8 * index;
  }
  return result;
}

// Computes dp4a or dp2a: the dot product of the 4 or 2 lanes of `a` with as many bytes of `b`.
Integer dot_product(const Instruction& instruction, Bits a, Bits b) {
  const int width = 32 / instruction.lanes;
  if (instruction.has(Modifier::high)) b >>= 16;
  Integer total = 0;
  for (int lane = 0; lane < instruction.lanes; ++lane) {
    total += extend(a >> width * lane, width, is_signed(instruction.type)) *
             extend(b >> 8 * lane, 8, is_signed(instruction.source));
  }
  return total;
}

// Returns the exact result, before it is wrapped or saturated.
Integer evaluate(const Instruction& instruction, Integer a, Integer b, Bits c, Bits d) {
  const Scalar type = instruction.source;
  const int width = width_of(type);
  const auto count = static_cast<std::uint32_t>(b);
  const Bits a_bits = a & low_bits(width);
  switch (instruction.opcode) {
    case Opcode::add: return a + b;
    case Opcode::subtract: return a - b;
    case Opcode::multiply: return product(instruction, a, b);
    case Opcode::multiply_add: return product(instruction, a, b) + c;
    case Opcode::divide: return b == 0 ? -1 : a / b;
    case Opcode::remainder: return b == 0 ? -1 : a % b;
    case Opcode::absolute: return a < 0 ? -a : a;
    case Opcode::negate: return -a;
    case Opcode::minimum: return std::min(a, b);
    case Opcode::maximum: return std::max(a, b);
    case Opcode::test: return holds(instruction, a, b) ? 1 : 0;
    case Opcode::set: return holds(instruction, a, b) ? -1 : 0;
    case Opcode::bit_and: return a & b;
    case Opcode::bit_or: return a | b;
    case Opcode::bit_xor: return a ^ b;
    case Opcode::bit_not: return ~a;
    case Opcode::shift_left: return count >= 64 ? 0 : a_bits << count;
    case Opcode::shift_right: return a >> std::min(count, 64U);
    case Opcode::funnel_shift: return funnel_shift(instruction, a, b, c);
    case Opcode::population_count: return std::popcount(a_bits);
    case Opcode::leading_zeros: return width - std::bit_width(a_bits);
    case Opcode::reverse_bits: return __builtin_bitreverse64(a_bits) >> (64 - width);
    case Opcode::find_highest_bit: return find_highest_bit(instruction, a);
    case Opcode::find_nth_bit: return find_nth_bit(a, b, c);
    case Opcode::extract_field: return extract_field(type, a, b, c);
    case Opcode::insert_field: return insert_field(a, b, c, d);
    case Opcode::bit_mask: return bit_mask(instruction, a, b);
    case Opcode::lookup_logic: return lookup_logic(a, b, c, d);
    case Opcode::permute_bytes: return permute_bytes(a, b, c);
    case Opcode::absolute_difference: return (a < b ? b - a : a - b) + c;
    case Opcode::average: return (a + b + (a + b >= 0 ? 1 : 0)) >> 1;
    case Opcode::dot_product: return dot_product(instruction, a, b) + c;
    case Opcode::increment: return a >= b ? 0 : a + 1;
    case Opcode::decrement: return a == 0 || a > b ? b : a - 1;
    default: return a;  // A conversion.
  }
}

Bits fit(const Instruction& instruction, Integer value, int width) {
  const bool has_sign = is_signed(instruction.type);
  return instruction.has(Modifier::saturate) ? saturate(value, width, has_sign)
                                             : extend(value, width, has_sign);
}

// Computes a SIMD instruction such as vadd4, lane by lane.
Bits compute_packed(const Instruction& instruction, Bits a, Bits b, Bits c) {
  const int width = 32 / instruction.lanes;
  const bool has_sign = is_signed(instruction.source);
  const bool accumulates = instruction.has(Modifier::accumulate);
  Bits result = accumulates ? c : 0;
  for (int shift = 0; shift < 32; shift += width) {
    const Integer lane = evaluate(instruction, extend(a >> shift, width, has_sign),
                                  extend(b >> shift, width, has_sign), 0, 0);
    result += accumulates ? lane : (fit(instruction, lane, width) & low_bits(width)) << shift;
  }
  return result;
}

}  // namespace

extern "C" Bits cudasim_integer(Instruction instruction, Bits a, Bits b, Bits c, Bits d) {
  if (instruction.lanes > 1 && instruction.opcode != Opcode::dot_product) {
    return compute_packed(instruction, a, b, c);
  }
  const Integer exact = evaluate(instruction, integer_of(a, instruction.source),
                                 integer_of(b, instruction.source), c, d);
  return fit(instruction, exact,
             width_of(instruction.type) * (instruction.has(Modifier::wide) ? 2 : 1));
}

}  // namespace shapefuzz::cudasim

// Computes PTX's floating-point instructions and conversions. Narrow types are computed in double
// and rounded once. Approximate instructions give the correctly rounded result, or nearly.

#include <array>
#include <cfenv>
#include <cmath>
#include <utility>

#include "cudasim/runtime/math/arithmetic.hpp"
#include "cudasim/runtime/math/numbers.hpp"

namespace shapefuzz::cudasim {
namespace {

double flushed(double value, Scalar type) {
  const double smallest_normal = type == Scalar::f64   ? 0x1p-1022
                                 : type == Scalar::f16 ? 0x1p-14
                                                       : 0x1p-126;
  return std::abs(value) < smallest_normal ? std::copysign(0.0, value) : value;
}

// In a conversion, .ftz concerns only the side that is f32.
bool flushes(const Instruction& instruction, Scalar type) {
  return instruction.has(Modifier::flush_subnormals) &&
         (instruction.opcode != Opcode::convert || type == Scalar::f32);
}

[[gnu::always_inline]] double operand(const Instruction& instruction, std::uint64_t bits) {
  const double value = real_of(bits, instruction.source);
  return flushes(instruction, instruction.source) ? flushed(value, instruction.source) : value;
}

[[gnu::always_inline]] std::uint64_t result_bits(const Instruction& instruction, double value) {
  if (instruction.has(Modifier::saturate)) value = value > 0 ? std::min(value, 1.0) : 0;
  if (instruction.has(Modifier::relu) && value <= 0) value = 0;
  const Scalar type = instruction.type;
  const std::uint64_t bits = bits_of(value, type, instruction.rounding);
  if (!flushes(instruction, type)) return bits;
  return bits_of(flushed(real_of(bits, type), type), type, Rounding::nearest);
}

// Rounds to odd: of the two doubles around the exact result `rounded + error`, returns the one
// whose last bit is 1. That one rounds to any narrower type as the exact result would.
double to_odd(double rounded, double error) {
  const auto bits = std::bit_cast<std::uint64_t>(rounded);
  if (error == 0 || !std::isfinite(rounded) || bits % 2 == 1) return rounded;
  return std::bit_cast<double>((error > 0) == (rounded > 0) ? bits + 1 : bits - 1);
}

[[gnu::always_inline]] double sum(const Instruction& instruction, double a, double b) {
  const double rounded = a + b;
  if (instruction.type == Scalar::f64) return rounded;
  if (rounded == 0 && instruction.rounding == Rounding::down) return -(-a - b);
  // This is the TwoSum algorithm, which recovers the exact error of the addition.
  const double part_of_b = rounded - a;
  return to_odd(rounded, (a - (rounded - part_of_b)) + (b - part_of_b));
}

[[gnu::always_inline]] double extreme(const Instruction& instruction, double a, double b) {
  if (std::isnan(a) || std::isnan(b)) {
    return instruction.has(Modifier::propagate_nan) ? NAN : std::isnan(a) ? b : a;
  }
  const bool a_is_less = a < b || (a == b && std::signbit(a));
  return a_is_less == (instruction.opcode == Opcode::minimum) ? a : b;
}

[[gnu::always_inline]] double evaluate(const Instruction& instruction, double a, double b,
                                       double c) {
  switch (instruction.opcode) {
    case Opcode::add: return sum(instruction, a, b);
    case Opcode::subtract: return sum(instruction, a, -b);
    case Opcode::multiply: return a * b;
    case Opcode::multiply_add:
      return instruction.type == Scalar::f64 ? std::fma(a, b, c) : sum(instruction, a * b, c);
    case Opcode::divide:
      // div.approx multiplies by a reciprocal, which vanishes for the largest divisors.
      if (instruction.has(Modifier::approximate) && std::abs(b) > 0x1p126) {
        return a * std::copysign(0.0, b);
      }
      return a / b;
    case Opcode::absolute: return std::abs(a);
    case Opcode::negate: return -a;
    case Opcode::minimum:
    case Opcode::maximum: return extreme(instruction, a, b);
    case Opcode::reciprocal: return 1 / a;
    case Opcode::square_root: return std::sqrt(a);
    case Opcode::reciprocal_square_root: return 1 / std::sqrt(a);
    // The library is slow to say that a result underflows.
    case Opcode::exp2: return a < -1100 ? 0 : std::exp2(a);
    case Opcode::log2: return std::log2(a);
    case Opcode::sine: return std::sin(a);
    case Opcode::cosine: return std::cos(a);
    default: return std::tanh(a);
  }
}

// Runs `compute` in the given rounding mode. f64 results need this, since there is no wider type to
// round them from.
double with_host_rounding(Rounding rounding, auto compute) {
  if (rounding == Rounding::nearest) return compute();
  constexpr std::array modes = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  std::fesetround(modes[static_cast<int>(rounding)]);
  const volatile double result = compute();
  std::fesetround(FE_TONEAREST);
  return result;
}

double integral(double value, Rounding rounding) {
  switch (rounding) {
    case Rounding::nearest: return std::nearbyint(value);
    case Rounding::toward_zero: return std::trunc(value);
    case Rounding::down: return std::floor(value);
    case Rounding::up: return std::ceil(value);
  }
}

std::uint64_t convert_integer(const Instruction& instruction, Integer value) {
  const double high = static_cast<double>(static_cast<std::int64_t>(value >> 32)) * 0x1p32;
  const auto low = static_cast<double>(static_cast<std::uint32_t>(value));
  if (value == 0) return 0;
  if (instruction.type != Scalar::f64) return result_bits(instruction, sum(instruction, high, low));
  return result_bits(instruction,
                     with_host_rounding(instruction.rounding, [&] { return high + low; }));
}

[[gnu::always_inline]] std::uint64_t convert(const Instruction& instruction, std::uint64_t bits) {
  if (!is_float(instruction.source)) {
    return convert_integer(instruction, integer_of(bits, instruction.source));
  }
  double value = operand(instruction, bits);
  if (instruction.has(Modifier::to_integral)) value = integral(value, instruction.rounding);
  if (is_float(instruction.type)) return result_bits(instruction, value);

  const int width = width_of(instruction.type);
  if (std::isnan(value)) {
    const bool is_wide = instruction.source == Scalar::f64 || width == 64;
    return is_wide ? std::uint64_t{1} << (width - 1) : 0;
  }
  return saturate(static_cast<Integer>(std::clamp(value, -0x1p65, 0x1p65)), width,
                  is_signed(instruction.type));
}

[[gnu::always_inline]] std::uint64_t compute(const Instruction& instruction, std::uint64_t a_bits,
                                             std::uint64_t b_bits, std::uint64_t c_bits) {
  if (instruction.opcode == Opcode::convert) return convert(instruction, a_bits);
  const double a = operand(instruction, a_bits);
  const double b = operand(instruction, b_bits);
  if (instruction.opcode == Opcode::test) return holds(instruction, a, b) ? 1 : 0;
  if (instruction.opcode == Opcode::set) {
    if (!holds(instruction, a, b)) return 0;
    return is_float(instruction.type) ? result_bits(instruction, 1) : low_bits(32);
  }
  const double c = operand(instruction, c_bits);
  if (instruction.type != Scalar::f64)
    return result_bits(instruction, evaluate(instruction, a, b, c));
  const auto wide = [&] { return evaluate(instruction, a, b, c); };
  return result_bits(instruction, with_host_rounding(instruction.rounding, wide));
}

constexpr Instruction in_f32(Opcode opcode, std::initializer_list<Modifier> modifiers = {}) {
  Instruction instruction = {opcode, Scalar::f32, Scalar::f32};
  for (const Modifier modifier : modifiers) instruction.add(modifier);
  return instruction;
}

// These are in expf, fmaxf and fminf, in arithmetic under fast math, and in the conversions of
// 16-bit floats.
constexpr auto commonest = std::to_array<Instruction>({
    {Opcode::multiply_add, Scalar::f32, Scalar::f32, Rounding::down},
    in_f32(Opcode::convert, {Modifier::saturate}),
    in_f32(Opcode::exp2, {Modifier::approximate, Modifier::flush_subnormals}),
    in_f32(Opcode::maximum),
    in_f32(Opcode::minimum),
    in_f32(Opcode::add, {Modifier::flush_subnormals}),
    in_f32(Opcode::multiply, {Modifier::flush_subnormals}),
    in_f32(Opcode::multiply_add, {Modifier::flush_subnormals}),
    {Opcode::convert, Scalar::f32, Scalar::f16},
    {Opcode::convert, Scalar::f32, Scalar::bf16},
    {Opcode::convert, Scalar::f16, Scalar::f32},
    {Opcode::convert, Scalar::bf16, Scalar::f32},
});

}  // namespace

extern "C" std::uint64_t cudasim_float(Instruction instruction, std::uint64_t a, std::uint64_t b,
                                       std::uint64_t c) {
  // With the instruction as a constant, the compiler makes a much shorter copy of `compute`.
  std::uint64_t result = 0;
  const auto computes = [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    return ((std::bit_cast<std::uint64_t>(instruction) ==
                 std::bit_cast<std::uint64_t>(commonest[Index]) &&
             (result = compute(commonest[Index], a, b, c), true)) ||
            ...);
  };
  if (computes(std::make_index_sequence<commonest.size()>())) return result;
  if (instruction.type == Scalar::f32 && instruction.source == Scalar::f32) {
    return compute(instruction, a, b, c);
  }
  const std::uint64_t low = compute(instruction, a, b, c);
  if (instruction.lanes == 1) return low;
  return (low & 0xffff) | (compute(instruction, a >> 16, b >> 16, c >> 16) & 0xffff) << 16;
}

}  // namespace shapefuzz::cudasim

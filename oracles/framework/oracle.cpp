// Chooses the arithmetic that a kernel is held to, and runs an operator's reference in it.

#include "oracles/framework/oracle.hpp"

#include <shapefuzz/real.hpp>

namespace shapefuzz {
namespace {

// The coarsest of NVIDIA's fast functions, tanh.approx, is good to 2^-11.
constexpr double approximate_function_error = 0x1p-10;

// TF32 has 10 bits of fraction. Tensor cores cut off the rest, unless a kernel rounds first.
constexpr double tf32_truncation = 0x1p-10;

}  // namespace

Arithmetic arithmetic_for(DType dtype, const Declarations& declared) {
  if (is_small_float(dtype)) return arithmetic_for(DType::f32, declared);
  if (!is_float(dtype)) {
    Arithmetic integers = arithmetic_for(DType::f32, declared);
    integers.lowest_integer = range_of(dtype).low;
    integers.highest_integer = range_of(dtype).high;
    return integers;
  }
  const bool is_short = is_narrow_float(dtype);
  const FloatFormat storage = format_of(dtype);
  const FloatFormat working =
      is_short && !declared.narrow_accumulator ? format_of(DType::f32) : storage;
  // Flushing to zero is a mode of 32-bit and 64-bit arithmetic; f16 subnormals are normal there.
  const double flush_below =
      declared.keeps_subnormals ? 0 : format_of(is_short ? DType::f32 : dtype).smallest_normal;
  // For f64 the reference rounds as much as the kernel does, so the bound must cover both.
  const double sides = dtype == DType::f64 ? 2 : 1;
  Arithmetic result{.roundoff = sides * working.unit_roundoff,
                    .underflow = std::max(flush_below, working.smallest),
                    .flush_below = flush_below,
                    .largest = working.largest,
                    // The reference's own sum of 2^53 and 1 is 2^53, which must not pass as exact.
                    .exact_limit = std::min(1 / working.unit_roundoff, 0x1p53 - 1),
                    .approximation = declared.approximate ? approximate_function_error : 0,
                    .lowest_integer = INT64_MIN,
                    .highest_integer = INT64_MAX};
  if (is_short && !declared.narrow_accumulator) {
    result.storage_roundoff = storage.unit_roundoff;
    result.storage_underflow = storage.smallest;
    result.storage_largest = storage.largest;
  }
  if (declared.tf32 && dtype != DType::f64) {
    result.operand_roundoff = tf32_truncation * (2 + tf32_truncation);
    result.largest_exact_operand = 2 / tf32_truncation;
    // An operand that is rounded to the nearest TF32 becomes infinite a little sooner.
    result.largest *= 1 - tf32_truncation;
  }
  return result;
}

Arithmetic arithmetic_for(const Operator& op, const Case& c, OutputTypes outputs,
                          const Declarations& declared) {
  // The first input's type decides, unless only the output is a float, as in a Cast from integers.
  const DType input = c.input(0).dtype;
  const DType output = outputs.front().dtype;
  Declarations allowed = declared;
  allowed.narrow_accumulator |= op.accumulates_in_place;
  const Arithmetic usual =
      arithmetic_for(is_float(output) && !float_types.contains(input) ? output : input, allowed);
  return op.arithmetic ? op.arithmetic(c, usual) : usual;
}

OracleResult run_oracle(const Operator& op, const Case& c, const Declarations& declared) {
  Inferred inferred = op.infer(c);
  OracleResult answer{.types = std::move(inferred.outputs),
                      .shape_validity = inferred.validity,
                      .expected = inferred.validity};
  for (const TensorType& type : answer.types) {
    if (!is_within_limits(type.shape))
      fail("the output, {}, is above the limit of {} elements", to_text(type), max_elements);
  }
  // A user's own operator has its reference in the user's module.
  if (inferred.validity.is_defined() && op.reference) {
    const ArithmeticScope scope(arithmetic_for(op, c, answer.types, declared));
    reference_state = {};
    std::optional<Expected> fast = op.fast_path ? op.fast_path(c, answer.types) : std::nullopt;
    answer.expected = fast ? std::move(*fast) : op.reference(c, answer.types);
  }
  return answer;
}

int64_t work_of(const Operator& op, const Case& c, OutputTypes outputs) {
  if (op.work) return op.work(c);
  int64_t work = c.input_elements();
  for (const TensorType& output : outputs)
    work += std::min(output.shape.elements(), 2 * max_elements);
  if (op.steps_per_output && !outputs.empty()) {
    // A multiply-add costs about a quarter of what drawing and checking an element does.
    work += std::min(outputs.front().shape.elements(), max_elements) *
            std::min(op.steps_per_output(c), max_elements) / 4;
  }
  return work;
}

}  // namespace shapefuzz

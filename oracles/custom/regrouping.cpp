// Works out from a case's inputs how much a user's kernel may differ by regrouping its arithmetic.

#include "oracles/custom/regrouping.hpp"

#include <algorithm>

#include "oracles/framework/oracle.hpp"
#include "oracles/numbers/arithmetic.hpp"

namespace shapefuzz {
namespace {

// Returns the largest size of a float input that is safe, and at least 1.
double largest_input(const Case& c, double largest_safe) {
  double largest = 1;
  for (const std::optional<Tensor>& input : c.inputs) {
    for (int64_t position = 0; input && is_float(input->dtype) && position < input->size();
         ++position) {
      const double size = std::fabs(input->real(position));
      if (size <= largest_safe) largest = std::max(largest, size);
    }
  }
  return largest;
}

}  // namespace

Arithmetic regrouping_arithmetic(const Case& c, DType dtype, const Declarations& declared) {
  // With `exact`, the reference spells out every rounding, and there are no others.
  if (declared.exact) return {.largest = INFINITY, .exact_limit = 0x1p53 - 1};
  // A kernel of f16 or bf16 tensors may round any step to that type. A fused operator often does,
  // to match the operators that it replaces.
  Arithmetic result = rounding_at_every_step(arithmetic_for(dtype, declared));
  result.underflow = std::max(result.underflow, result.storage_underflow);
  // In a * b * c * d, a kernel's a * b may underflow where the reference's order does not. What it
  // loses there is then multiplied by the other two inputs.
  const double largest = largest_input(c, largest_safe_input(dtype));
  result.underflow = std::max(result.underflow, result.flush_below * (largest * largest));
  return result;
}

bool may_share_factors(const Case& c) {
  return std::ranges::any_of(c.inputs, [&](const std::optional<Tensor>& input) {
    return input && input->size() != c.input(0).size();
  });
}

bool may_scale_an_empty_sum(const Case& c, DType dtype) {
  const double largest_safe = largest_safe_input(dtype);
  const auto is_empty = [](const auto& input) { return input && input->size() == 0; };
  const auto has_unsafe_factor = [&](const std::optional<Tensor>& input) {
    for (int64_t position = 0; input && is_float(input->dtype) && position < input->size();
         ++position) {
      const double size = std::fabs(input->real(position));
      if (!(size >= 1 / largest_safe && size <= largest_safe)) return true;
    }
    return false;
  };
  return std::ranges::any_of(c.inputs, is_empty) &&
         std::ranges::any_of(c.inputs, has_unsafe_factor);
}

}  // namespace shapefuzz

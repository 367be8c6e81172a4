#include "fuzzers/regions/plain_data.hpp"

#include "fuzzers/generate/edits.hpp"
#include "support/base/random.hpp"

namespace shapefuzz {

bool is_data(const Contract& contract, const Case& c, int input) {
  if (!c.has_input(input) || is_parameter(contract, c, input) || contract.is_computed(input))
    return false;
  if (is_float(c.input(input).dtype)) return true;
  if (contract.tensor_at(input)->limits_values() ||
      (c.input(input).dtype == DType::boolean && input > 0))
    return false;
  if (contract.op().infer(c).validity.is_invalid()) return input == 0;
  return c.input(input).dtype != DType::boolean && !contract.op().domain_of(c, input).structure;
}

Case with_plain_data(const Contract& contract, Case c, int fill) {
  Random random(fill);
  for (int input = 0; input < c.inputs.size(); ++input) {
    if (!is_data(contract, c, input)) continue;
    const auto size = static_cast<double>(c.input(input).size());
    edit_values(contract, c, input, [&](double, int64_t position) {
      const double part = static_cast<double>(position + 1) / size;
      return fill == 1   ? 1 + 7 * part
             : fill == 2 ? 8 - 7 * part
                         : static_cast<double>(random.between(1, 8));
    });
  }
  // In code that is not instrumented, an out-of-bounds access is caught only on the side of the
  // tensor that has the guard page, so the sides alternate.
  fill % 2 == 0 ? c.variants.erase(guard_before_variant) : c.variants.set(guard_before_variant, 1);
  if (contract.capabilities().has_device && fill > 0)
    c.schedule = static_cast<int64_t>(random.below(INT32_MAX));
  return c;
}

int normal_fills_for(const Case& c) {
  return c.input_elements() <= 64 ? 24 : c.input_elements() <= 1024 ? 12 : 6;
}

Case with_normal_data(const Contract& contract, Case c, int fill) {
  Random random(fill);
  for (int input = 0; input < c.inputs.size(); ++input) {
    if (!holds_float_data(contract, c, input)) continue;
    const int64_t size = c.input(input).size();
    // The error bound of a long sum hides the error of one term, so every third set is 0 except at
    // its ends.
    const bool has_only_ends = fill % 3 == 2;
    edit_values(contract, c, input, [&](double, int64_t position) {
      return has_only_ends && position > 1 && position < size - 1 ? 0 : random.normal();
    });
  }
  return c;
}

}  // namespace shapefuzz

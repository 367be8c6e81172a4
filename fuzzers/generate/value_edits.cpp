// Implements the edits in edits.hpp that change a case's values and keep its shapes.

#include "fuzzers/generate/edits.hpp"

namespace shapefuzz {

ValueLimits limits_of(const Contract& contract, const Case& c, int input) {
  const TensorSpec* spec = contract.tensor_at(input);
  return spec == nullptr ? ValueLimits()
                         : spec->limits(c.input(input).dtype, contract.symbol_values(c));
}

Case with_repeating_values(const Contract& contract, Case c) {
  for (int input = 0; input < c.inputs.size(); ++input) {
    // Repeating would break a structure such as distinct indices or offsets.
    if (!c.has_input(input) || c.input(input).size() <= max_unrepeated_elements ||
        is_parameter(contract, c, input) || limits_of(contract, c, input).structure)
      continue;
    Tensor& tensor = c.input(input);
    std::ranges::copy(repeated(repeated(tensor, {repeated_value_count}), tensor.shape).bytes(),
                      tensor.element(0));
  }
  return c;
}

bool holds_float_data(const Contract& contract, const Case& c, int input) {
  return c.has_input(input) && is_float(c.input(input).dtype) &&
         !is_parameter(contract, c, input) && !contract.is_computed(input);
}

void edit_values(const Contract& contract, Case& c, int input, const ValueEdit& edit) {
  Tensor& tensor = c.input(input);
  for (int64_t position = 0, size = tensor.size(); position < size; ++position) {
    const double old = tensor.real(position);
    const double value = edit(old, position);
    // A double cannot hold every i64, so an integer is written back only if the edit changed it.
    if (is_float(tensor.dtype)) {
      tensor.set_real(position, saturated(tensor.dtype, value));
    } else if (value != old && std::fabs(value) < 0x1p62) {
      const IntegerRange range = range_of(tensor.dtype);
      tensor.set_integer(position, std::clamp(static_cast<int64_t>(value), range.low, range.high));
    }
  }
  limits_of(contract, c, input).clamp(tensor);
}

Case with_floats_edited(const Contract& contract, const Case& c, const ValueEdit& edit) {
  Case edited = c;
  for (int input = 0; input < c.inputs.size(); ++input) {
    if (!holds_float_data(contract, c, input)) continue;
    // Each input's positions are shifted, so that two inputs do not get the same values.
    edit_values(contract, edited, input, [&](double value, int64_t position) {
      return edit(value, position + 3 * int64_t{input});
    });
  }
  return edited;
}

const std::vector<ValueEdit>& simplifying_edits() {
  static const std::vector<ValueEdit> edits = {
      [](double, int64_t) { return 0.0; },
      [](double, int64_t) { return 1.0; },
      [](double, int64_t position) { return static_cast<double>(position % 7 + 1); },
      [](double value, int64_t) {
        return std::isnan(value) ? 0 : std::clamp(std::round(value), -8.0, 8.0);
      },
      [](double value, int64_t) {
        return std::isnan(value) ? 0 : std::clamp(std::round(value * 8) / 8, -8.0, 8.0);
      },
      // This gives a scrambled sequence of multiples of 1/8, with both signs.
      [](double, int64_t position) {
        return static_cast<double>((position + 1) * 37 % 61 - 30) / 8;
      },
  };
  return edits;
}

double made_finite(double value, int64_t /*position*/) { return std::isfinite(value) ? value : 0; }

bool has_only_simple_floats(const Case& c) {
  return std::ranges::all_of(c.inputs, [](const std::optional<Tensor>& input) {
    for (int64_t position = 0; input && is_float(input->dtype) && position < input->size();
         ++position) {
      if (!is_simple_value(input->real(position))) return false;
    }
    return true;
  });
}

}  // namespace shapefuzz

#include "fuzzers/regions/large_rule.hpp"

#include <bit>

#include "fuzzers/generate/edits.hpp"
#include "oracles/contract/admission.hpp"
#include "oracles/contract/large_call.hpp"
#include "support/text/words.hpp"

namespace shapefuzz {
namespace {

Name size_variant_of(const Case& c) {
  return is_stretched(c) ? large_size_variant : largest_offset_variant;
}

// Runs the case at two sizes, one inside a rule and one outside it.
RuleCheck check_on_both_sides(const Contract& contract, const Case& c, int64_t inside,
                              int64_t outside, const Observe& observe) {
  RuleCheck check;
  const auto run_at = [&](int64_t value, int& cases, int& failing) {
    Case probe = with_variant(c, size_variant_of(c), value);
    if (find_violation(contract, probe)) return;
    const Observation::What what = observe(probe).what;
    cases += what == Observation::What::failure || what == Observation::What::pass ? 1 : 0;
    failing += what == Observation::What::failure ? 1 : 0;
  };
  run_at(inside, check.inside, check.failing_inside);
  run_at(outside, check.outside, check.failing_outside);
  return check;
}

// Returns the case with its longest other symbol doubled, or else halved.
std::optional<Case> with_other_row(const Contract& contract, const Case& c) {
  Buffer<int64_t> others = contract.symbol_values(c);
  const std::vector<Name>& names = contract.signature().symbols;
  others[std::ranges::find(names, stretched_symbol(c)) - names.begin()] = 0;
  const auto longest = std::ranges::max_element(others) - others.begin();
  for (const int64_t value : {2 * others[longest], others[longest] / 2}) {
    if (value == 0) continue;
    Buffer<int64_t> wanted = contract.symbol_values(c);
    wanted[longest] = value;
    std::optional<Case> other = with_symbols(contract, c, wanted, Keep::head);
    if (!other || other->symbols == c.symbols) continue;
    other->variants.set(large_size_variant, 2 * *other->symbols.find(stretched_symbol(c)));
    if (!find_violation(contract, *other)) return other;
  }
  return std::nullopt;
}

// Returns the feature that multiplies the symbols of the largest input, if there is one.
std::optional<Feature> product_of_largest(const Contract& contract,
                                          const std::vector<Feature>& features, const Case& c) {
  const LargeCall call = *large_call_of(contract, c);
  const auto largest = std::ranges::max_element(call.inputs, {}, &LargeTensor::extent);
  const TensorSpec* spec = contract.tensor_at(largest - call.inputs.begin());
  const bool is_largest = largest->extent == call.extent && spec->dims;
  std::vector<std::string> factors, above_one;
  for (int symbol = 0; symbol < contract.signature().symbols.size(); ++symbol) {
    const Name name = contract.signature().symbols[symbol];
    const auto is_mentioned = [&](const Expression& dim) { return dim.mentions(symbol); };
    // An output's shape need not be written, so there the symbols above 1 are taken.
    if (is_largest ? std::ranges::any_of(*spec->dims, is_mentioned) : called_size(c, name) > 1)
      factors.push_back(name.str());
    if (called_size(c, name) > 1 && std::ranges::count(factors, name.str()) > 0)
      above_one.push_back(name.str());
  }
  for (const std::vector<std::string>& names : {factors, above_one}) {
    if (std::optional<Feature> product = find_feature(features, join(names, " * "));
        product && names.size() > 1)
      return product;
  }
  return std::nullopt;
}

}  // namespace

Rule rule_from_size(const Contract& contract, const std::vector<Feature>& features, const Case& c) {
  const Name key = is_stretched(c) ? stretched_symbol(c) : largest_offset_variant;
  const int64_t least = c.variant(size_variant_of(c)) - size_step_of(contract, c) + 1;
  return {{{find_feature(features, key.str())->clause(Clause::Test::at_least, least)}}};
}

CheckedRule find_large_rule(const Contract& contract, const std::vector<Feature>& features,
                            const Case& smallest, const Observe& observe) {
  const int64_t size = smallest.variant(size_variant_of(smallest));
  const std::optional<Case> other =
      is_stretched(smallest) ? with_other_row(contract, smallest) : std::nullopt;
  const std::optional<Feature> product =
      other ? product_of_largest(contract, features, smallest) : std::nullopt;
  // A spread case's strides are rounded up, so one step might change nothing.
  constexpr int64_t spread_divisor = 16;
  const int64_t step =
      is_spread(smallest) ? size / spread_divisor : size_step_of(contract, smallest);
  if (product) {
    int64_t limit = product->of(smallest) / size * (size - step);
    // Indices move a whole repeat at a time, so the failure begins a little past its cause.
    const bool has_indices = large_call_of(contract, smallest)->has_moved_indices;
    if (has_indices) limit = static_cast<int64_t>(std::bit_floor<std::uint64_t>(limit));
    const int64_t per_unit = product->of(*other) / other->variant(large_size_variant);
    const int64_t least = stretched_size_from(contract, *other, limit / per_unit + 1);
    const int64_t margin = has_indices ? 2 * stretched_period(*other) : 0;
    const RuleCheck check =
        check_on_both_sides(contract, *other, least + margin, least - step, observe);
    if (check.failing_inside > 0 && check.failing_outside == 0)
      return {{{{product->clause(Clause::Test::at_least, limit + 1)}}}, check};
  }
  return {rule_from_size(contract, features, smallest),
          check_on_both_sides(contract, other.value_or(smallest), size, size - step, observe)};
}

}  // namespace shapefuzz

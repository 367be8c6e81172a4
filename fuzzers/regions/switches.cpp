#include "fuzzers/regions/switches.hpp"

#include "fuzzers/generate/edits.hpp"
#include "oracles/contract/admission.hpp"
#include "oracles/contract/attribute_options.hpp"

namespace shapefuzz {

std::vector<Clause> switches_needed(const Contract& contract, const std::vector<Feature>& features,
                                    const Case& failing,
                                    const std::function<bool(const Case&)>& passes) {
  std::vector<Clause> needed;
  const auto try_off = [&](const std::string& key, const auto& turn_off) {
    // The feature of a real attribute has a key such as "alpha != 1".
    const auto feature = std::ranges::find_if(features, [&](const Feature& one) {
      return one.key == key || one.key.starts_with(key + " != ");
    });
    if (feature == features.end()) return;
    Case c = failing;
    turn_off(c);
    fit_dependents(contract, failing, c);
    const int64_t on = feature->of(failing);
    if (on != no_value && !find_violation(contract, c) && feature->of(c) != on && passes(c))
      needed.push_back(feature->clause(Clause::Test::equal, on));
  };
  for (const AttributeSpec& spec : contract.signature().attributes) {
    if (spec.options.size() != 2) continue;
    try_off(spec.name.str(), [&](Case& c) {
      apply_option(contract, c, spec, spec.options.front(), contract.symbol_values(c));
    });
  }
  for (const VariantSpec& spec : contract.signature().variants) {
    if (spec.values.size() == 2)
      try_off(spec.name.str(), [&](Case& c) { c.variants.set(spec.name, spec.values.front()); });
  }
  for (std::size_t input = 0; input < failing.inputs.size(); ++input) {
    if (!failing.has_input(input)) continue;
    try_off(fmt::format("given({})", contract.input_name(input, failing.inputs.size()).view()),
            [&](Case& c) { c.inputs[input].reset(); });
  }
  return needed;
}

}  // namespace shapefuzz

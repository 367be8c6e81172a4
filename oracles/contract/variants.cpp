#include "oracles/contract/variants.hpp"

#include "oracles/contract/large_call.hpp"

namespace shapefuzz {

void draw_variants(const Contract& contract, Case& c, Choices& choose) {
  // Most cases keep a variant's usual value.
  constexpr int unusual_percent = 35;
  for (const VariantSpec& spec : contract.signature().variants) {
    const auto others = static_cast<int64_t>(spec.values.size()) - 1;
    const bool is_unusual = others > 0 && (spec.is_seldom ? choose.costly_chance(seldom_percent)
                                                          : choose.chance(unusual_percent));
    c.variants.set(spec.name, spec.values[is_unusual ? choose.integer(1, others) : 0]);
  }
}

std::optional<std::string> find_variant_violation(const Contract& contract, Case& c) {
  Variants admitted;
  if (const int64_t outputs = c.variant(in_place_variant); outputs != 0)
    admitted.set(in_place_variant, outputs);
  if (c.variant(guard_before_variant) != 0) admitted.set(guard_before_variant, 1);
  for (const Name variant : large_variants) {
    const Attribute* value = c.variants.find(variant);
    if (value == nullptr) continue;
    if (!large_call_of(contract, c)) return "its tensors cannot be made as large as it asks";
    admitted.set(variant, *value);
  }
  for (const VariantSpec& spec : contract.signature().variants) {
    const Attribute* value = c.variants.find(spec.name);
    if (value != nullptr && std::ranges::count(spec.values, *value) == 0)
      return fmt::format("{} cannot be {} here", spec.name.view(), to_text(*value));
    admitted.set(spec.name, value == nullptr ? spec.values.front() : *value);
  }
  c.variants = std::move(admitted);
  // Earlier calls run in the same process, so they must have the same `per_process` variants.
  for (Case& earlier : c.earlier) set_variants(earlier, process_variants(contract, c));
  return std::nullopt;
}

Variants process_variants(const Contract& contract, const Case& c) {
  Variants settled;
  for (const VariantSpec& spec : contract.signature().variants) {
    if (!spec.is_per_process) continue;
    const Attribute* value = c.variants.find(spec.name);
    SHAPEFUZZ_ASSERT(value != nullptr);
    settled.set(spec.name, *value);
  }
  return settled;
}

std::vector<Variants> all_process_variants(const Contract& contract) {
  std::vector<Variants> all(1);
  for (const VariantSpec& spec : contract.signature().variants) {
    if (!spec.is_per_process) continue;
    for (const Variants& partial : std::exchange(all, {})) {
      for (const Attribute& value : spec.values) all.emplace_back(partial).set(spec.name, value);
    }
  }
  return all;
}

void set_variants(Case& c, const Variants& variants) {
  for (const auto& [name, value] : variants) c.variants.set(name, value);
}

}  // namespace shapefuzz

#include "fuzzers/regions/region.hpp"

#include "fuzzers/regions/band.hpp"

namespace shapefuzz {

std::optional<Trait> trait_named(const std::vector<Trait>& traits, const std::string& name) {
  const auto found = std::ranges::find(traits, name, &Trait::name);
  return found != traits.end() ? *found : band_named(traits, name);
}

Region::Region(Rule rule, const std::vector<Trait>& traits) : rule_(std::move(rule)) {
  for (const std::vector<Clause>& clauses : rule_.alternatives) {
    for (const Clause& clause : clauses) {
      const std::optional<Trait> trait = trait_named(traits, clause.trait);
      readers_.push_back(trait ? trait->of : [](const Case&) { return no_value; });
    }
  }
}

bool Region::contains(const Case& c) const {
  auto reader = readers_.begin();
  for (const std::vector<Clause>& clauses : rule_.alternatives) {
    bool all_hold = true;
    for (const Clause& clause : clauses) {
      all_hold = all_hold && meets(clause, (*reader)(c));
      ++reader;
    }
    if (all_hold) return true;
  }
  return false;
}

}  // namespace shapefuzz

#include "fuzzers/regions/region.hpp"

#include "fuzzers/regions/band.hpp"

namespace shapefuzz {

std::optional<Feature> feature_named(const std::vector<Feature>& features,
                                     const std::string& name) {
  const auto found = std::ranges::find(features, name, &Feature::name);
  return found != features.end() ? *found : band_named(features, name);
}

Region::Region(Rule rule, const std::vector<Feature>& features) : rule_(std::move(rule)) {
  for (const std::vector<Clause>& clauses : rule_.alternatives) {
    for (const Clause& clause : clauses) {
      const std::optional<Feature> feature = feature_named(features, clause.feature);
      readers_.push_back(feature ? feature->of : [](const Case&) { return no_value; });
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

#include "fuzzers/regions/region.hpp"

#include "fuzzers/regions/band.hpp"

namespace shapefuzz {

std::optional<Feature> find_feature(const std::vector<Feature>& features, const std::string& key) {
  const auto found = std::ranges::find(features, key, &Feature::key);
  return found != features.end() ? *found : band_from_key(features, key);
}

Region::Region(Rule rule, const std::vector<Feature>& features) : rule_(std::move(rule)) {
  for (std::vector<Clause>& clauses : rule_.alternatives) {
    for (Clause& clause : clauses) {
      const std::optional<Feature> feature = find_feature(features, clause.feature);
      // Stored rules give a category by name. A name that no longer exists gets an index past the
      // end, which no case has.
      if (feature && !clause.category.empty())
        clause.value = std::ranges::find(feature->words, clause.category) - feature->words.begin();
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

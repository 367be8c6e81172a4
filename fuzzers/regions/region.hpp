// Tests whether a case lies inside a rule.
#pragma once

#include "fuzzers/regions/features.hpp"

namespace shapefuzz {

// Returns the feature with this key, if there is one. A band (see band.hpp) is not in the list, and
// is rebuilt from its key.
std::optional<Feature> find_feature(const std::vector<Feature>& features, const std::string& key);

// A rule whose features have been looked up, so that it can be tested on many cases. A clause about
// an unknown feature never holds.
class Region {
 public:
  Region(Rule rule, const std::vector<Feature>& features);

  bool contains(const Case& c) const;

 private:
  Rule rule_;
  // The function that reads the feature of each clause, in the rule's order.
  std::vector<std::function<int64_t(const Case&)>> readers_;
};

}  // namespace shapefuzz

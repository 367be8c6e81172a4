// Testing a rule on a case.
#pragma once

#include "fuzzers/regions/features.hpp"

namespace shapefuzz {

// Also finds a band, which is not in the list.
std::optional<Feature> find_feature(const std::vector<Feature>& features, const std::string& key);

// A rule, ready to be tested on cases. A clause about an unknown feature never holds.
class Region {
 public:
  Region(Rule rule, const std::vector<Feature>& features);

  bool contains(const Case& c) const;

 private:
  Rule rule_;
  // For each clause of each alternative, in order.
  std::vector<std::function<int64_t(const Case&)>> readers_;
};

}  // namespace shapefuzz

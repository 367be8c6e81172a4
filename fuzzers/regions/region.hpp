// Testing a rule on a case.
#pragma once

#include "fuzzers/regions/features.hpp"

namespace shapefuzz {

// Also finds a band, which is not in the list.
std::optional<Trait> trait_named(const std::vector<Trait>& traits, const std::string& name);

// A rule, ready to be tested on cases. A clause about an unknown trait never holds.
class Region {
 public:
  Region(Rule rule, const std::vector<Trait>& traits);

  bool contains(const Case& c) const;

 private:
  Rule rule_;
  // For each clause of each alternative, in order.
  std::vector<std::function<int64_t(const Case&)>> readers_;
};

}  // namespace shapefuzz

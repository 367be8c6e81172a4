// Follows a finding from one run to another, so that it keeps its id.
#pragma once

#include "core/finding/results.hpp"
#include "fuzzers/matching/matching.hpp"

namespace shapefuzz {

// A finding with its case and its scopes made ready, for when it is to be compared with many.
struct Comparable {
  // It borrows the finding and the contract. Without a contract, only ids can be compared.
  Comparable(const Finding& whose, const Contract* contract, const std::vector<Feature>& features);

  const Finding* finding;
  std::optional<Case> admitted;
  std::vector<Matcher> matchers;
};

// Whether the later one's failure belongs to the earlier one, or they have one id and one symptom.
// They were made ready under one contract.
bool is_same_finding(const Comparable& later, const Comparable& earlier);

// Gives a finding that has been met again all that was accepted of it, unchanged.
void keep_as_accepted(Finding& met, const Finding& accepted);

// Adds an accepted finding to others. One that is there already gets its scopes and baseline too.
// Returns where it is, which is under a new id if another finding has its own.
Finding& add_accepted(std::vector<Finding>& all, Finding finding);

// What a run starts from: the findings of the `accepted` files, which are known unless they have
// been fixed since, and those of a nightly's `state`, which excuse nothing.
std::vector<Finding> earlier_findings(std::span<const RunResults> accepted,
                                      const RunResults& state);

}  // namespace shapefuzz

// Recognizes a finding from one run to the next, so that it keeps its id and its acceptance.
#pragma once

#include "core/finding/results.hpp"
#include "fuzzers/matching/matching.hpp"

namespace shapefuzz {

// A finding that has been prepared for comparison with many others.
struct Comparable {
  // The finding and the contract must outlive this object. If `contract` is null, findings are
  // compared only by id and symptom.
  Comparable(const Finding& source, const Contract* contract, const std::vector<Feature>& features);

  const Finding* finding;
  // The finding's smallest case, if it is within the contract's signature.
  std::optional<Case> admitted;
  std::vector<Matcher> matchers;
};

// Whether one of the earlier finding's scopes covers the later one's failure. If there is no case
// or no scope to test, they are the same if their ids and symptoms are. Both must have been
// prepared with the same contract.
bool is_same_finding(const Comparable& later, const Comparable& earlier);

// Marks a finding that has been met again as known, and copies to it the id, rule, scopes and
// baseline that were accepted. A later run thus never changes what the user accepted.
void keep_as_accepted(Finding& met, const Finding& accepted);

// Returns the id for the `number`th finding that wants the id `stem`, counting from 2, as in
// "my_sum-1a2b-2".
std::string numbered_id(const std::string& stem, int number);

// Adds an accepted finding to the list, and returns the list's entry for it. If the list has the
// same finding already, their scopes and baselines are combined. If a different finding has its id,
// it gets a suffix, as in "my_sum-1a2b-2".
Finding& add_accepted(std::vector<Finding>& all, Finding finding);

// Returns the findings that a run starts from. Those in the `accepted` files are marked as known,
// unless they have been fixed since. Those in `state`, the results of the previous nightly run,
// keep their ids but excuse no failure.
std::vector<Finding> earlier_findings(std::span<const RunResults> accepted,
                                      const RunResults& state);

}  // namespace shapefuzz

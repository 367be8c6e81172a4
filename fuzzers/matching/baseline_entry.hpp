// One case of a finding's baseline, and how it is stored. docs/formats.md describes the text.
#pragma once

#include "core/finding/finding.hpp"
#include "oracles/contract/contract.hpp"

namespace shapefuzz {

// What the kernel did on the case. All numbers are 0 if it passed.
struct BaselineOutcome {
  double error = 0;
  // 1 for a failure that is not about outputs.
  int64_t wrong_elements = 0;
  int64_t access_bytes = 0;

  bool is_worse_than(const BaselineOutcome& before) const;
  // Becomes at least as bad as the other.
  void include(const BaselineOutcome& other);
  // "it passed when my_sum-1a2b was accepted".
  std::string describe(const std::string& id) const;
};

BaselineOutcome outcome_of(const Failure& failure);

struct BaselineEntry {
  // As JSON. Two entries have the same case if they have the same text.
  std::string stored_case;
  BaselineOutcome outcome;
};

// The case with each long tensor repeating its first few values, so that it takes little room.
Case with_repeating_values(const Contract& contract, Case c);

// The entry of such a case, as one that passed.
BaselineEntry baseline_entry_of(const Case& c);

std::string text_of(const BaselineEntry& entry);

// Both throw Error, with `origin` in its message, for a text that is not an entry.
BaselineEntry read_baseline_entry(const std::string& text, const std::string& origin);
Case case_of(const BaselineEntry& entry, const std::string& origin);

}  // namespace shapefuzz

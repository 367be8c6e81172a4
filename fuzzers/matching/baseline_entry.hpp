// Stores and reads the entries of a finding's baseline. A baseline is a set of cases from an
// accepted finding's region, each with what the kernel did on it. Later runs replay them to see
// whether the fault has become worse. docs/formats.md describes the stored text.
#pragma once

#include "core/finding/finding.hpp"
#include "oracles/contract/contract.hpp"

namespace shapefuzz {

// What the kernel did on the case. All numbers are 0 if it passed.
struct BaselineOutcome {
  double error = 0;
  // This is 1 for a failure that is not about outputs, such as a crash.
  int64_t wrong_elements = 0;
  int64_t access_bytes = 0;

  // Whether any of the three numbers has grown by more than half. Any failure is worse than a pass.
  bool is_worse_than(const BaselineOutcome& before) const;
  // Raises each number to the other outcome's, if that is larger.
  void include(const BaselineOutcome& other);
  // Describes the outcome for a message: "this case passed when my_sum-1a2b was accepted".
  std::string describe(const std::string& id) const;
};

BaselineOutcome outcome_of(const Failure& failure);

struct BaselineEntry {
  // The case as JSON text. Two entries have the same case if this text is the same.
  std::string stored_case;
  BaselineOutcome outcome;
};

// Returns an entry for the case, with the outcome "passed". Inputs from with_repeating_values() are
// stored compactly, and any others in full.
BaselineEntry baseline_entry_of(const Case& c);

std::string text_of(const BaselineEntry& entry);

// These two throw Error, with `origin` in the message, if the text is not a valid entry.
BaselineEntry read_baseline_entry(const std::string& text, const std::string& origin);
Case case_of(const BaselineEntry& entry, const std::string& origin);

}  // namespace shapefuzz

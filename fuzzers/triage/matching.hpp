// When two failures, or two findings, of one target are taken to be the same.
#pragma once

#include "core/finding.hpp"
#include "fuzzers/regions/region.hpp"
#include "fuzzers/regions/traits.hpp"
#include "fuzzers/verdict.hpp"

namespace shapefuzz {

inline constexpr const char* stack_overflow_message = "the stack overflowed";

// They have the same faulting function and expression, which survives edits that move lines; or
// they have no source line, and are of a kind. Numbers in messages are ignored.
bool is_same_failure(const Failure& a, const Failure& b);

// The same, or they are what one fault gives by chance: an element that is wrong or unwritten, or a
// stray write that meets a guard page or a canary.
bool is_same_symptom(const Failure& a, const Failure& b);

// Lower is graver: 0 for what ends a process, 1 for a wrong answer, then precision, then NaN.
int gravity_of(FailureKind kind);

// Whether both are about outputs, and `a` is of the graver kind: wrong-value beside precision, say.
bool is_graver(const Failure& a, const Failure& b);

// Whether `other` is the same symptom as a known failure, and no graver.
bool is_like_known(const Failure& known, const Failure& other);

// For shrinking: whether the verdict is the failure `sought`, whose place it then takes. A wrong
// value must not slide down into a matter of precision, but may go the other way.
bool renew_failure(Failure& sought, const Verdict& verdict);

// Whether a failure names its cause. A wrong value does not: only its region tells it from another.
bool names_its_cause(const Failure& failure);

// A finding with its case and its rule made ready, for when it is to be compared with many.
struct Comparable {
  // It borrows all three. Without a contract, rules cannot be compared.
  Comparable(const Finding& whose, const Contract* contract, const std::vector<Trait>& traits);

  const Finding* finding;
  std::optional<Case> admitted;
  std::optional<Region> region;
};

// For findings of different runs, made ready under one contract.
bool is_same_cause(const Comparable& later_one, const Comparable& earlier_one);
bool is_same_cause(const Contract* contract, const Finding& later, const Finding& earlier);

}  // namespace shapefuzz

// Decides whether a failure is one that has been seen, within a run and across runs alike:
//
//   A failure belongs to a finding if it shows in the same way, is no worse, and its case lies in
//   the finding's region.
//
// Any other failure is new. A failure is judged on the case that first showed it, before shrinking.
#pragma once

#include "fuzzers/protocol/verdict.hpp"
#include "fuzzers/regions/region.hpp"

namespace shapefuzz {

// The smallest error that counts as severe, as a share of the output's largest magnitude. An error
// of 1% is more than a few roundings explain, even in bf16.
inline constexpr double min_severe_error = 0.01;

inline bool is_minor(const Failure& failure) {
  return is_about_outputs(failure.kind) && failure.error < min_severe_error;
}

// Whether two failures show in the same way: as wrong outputs of any sort, at one source line, or
// with one reason.
bool is_same_symptom(const Failure& a, const Failure& b);

// Whether the symptom identifies the cause, as a source line or an assertion's text does. A wrong
// value does not, so two such faults can be told apart only by their regions.
bool identifies_cause(const Failure& failure);

// Returns how hard the input values must be for a wrong output to show: 0 if any values do, 1 if it
// takes hard finite ones, and 2 if it takes NaN or infinity. A failure that shows on easier values
// is worse.
int hardness_of(FailureKind kind);

// Whether `a` shows on easier values than `b`, or has a severe error where `b` has a minor one. It
// is false unless both are wrong outputs.
bool is_more_severe(const Failure& a, const Failure& b);

// Tests whether a failure falls within one Scope of a finding.
class Matcher {
 public:
  Matcher(Scope scope, const std::vector<Feature>& features)
      : scope_(std::move(scope)), region_(scope_.region, features) {}

  const Scope& scope() const { return scope_; }

  bool covers(const Failure& failure, const Case& c) const {
    return covers_symptom(failure) && contains(c);
  }
  // Whether the failure shows in the same way, and is no worse.
  bool covers_symptom(const Failure& failure) const;
  bool contains(const Case& c) const { return region_.contains(c); }

 private:
  Scope scope_;
  Region region_;
};

// Returns a matcher for each of the finding's scopes.
std::vector<Matcher> matchers_of(const Finding& finding, const std::vector<Feature>& features);
bool any_covers(std::span<const Matcher> matchers, const Failure& failure, const Case& c);

// Decides during shrinking whether a candidate's verdict is still the failure `sought`. If so, it
// replaces `sought` with the verdict's failure and returns true. The failure may become more severe
// in this way, but never less.
bool update_if_same_failure(Failure& sought, const Verdict& verdict);

}  // namespace shapefuzz

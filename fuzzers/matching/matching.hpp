// Decides whether a failure is one that has been seen, within a run and across runs alike:
//
//   A failure belongs to a finding if it shows in the same way, is no worse, and its case lies in
//   the finding's region.
//
// Any other failure is new. Each is judged as it was met, before it is shrunk.
#pragma once

#include "fuzzers/protocol/verdict.hpp"
#include "fuzzers/regions/region.hpp"

namespace shapefuzz {

// An error of 1% is more than a few roundings explain, even in bf16.
inline constexpr double min_severe_error = 0.01;

inline bool is_minor(const Failure& failure) {
  return is_about_outputs(failure.kind) && failure.error < min_severe_error;
}

// Whether two failures show in the same way: as wrong outputs of any sort, at one source line, or
// with one reason.
bool is_same_symptom(const Failure& a, const Failure& b);

// Whether the symptom says what the cause is, as a source line does. A wrong value does not, so
// only its region tells it from another.
bool names_its_cause(const Failure& failure);

// How hard the values must be for a wrong output to show: 0 for any, 1 for hard finite ones, and 2
// for NaN or infinity. A failure that needs easier values is the worse one.
int hardness_of(FailureKind kind);

// Whether `a` needs easier values than `b`, or is a grave error where `b` is a slight one.
bool is_more_severe(const Failure& a, const Failure& b);

// A scope, ready to be tested on the cases of one target.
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

std::vector<Matcher> matchers_of(const Finding& finding, const std::vector<Feature>& features);
bool any_covers(std::span<const Matcher> matchers, const Failure& failure, const Case& c);

// For shrinking: whether the verdict is the failure `sought`, whose place it then takes. It may
// become graver, but never milder.
bool renew_failure(Failure& sought, const Verdict& verdict);

}  // namespace shapefuzz

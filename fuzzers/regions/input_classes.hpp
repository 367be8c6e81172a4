// Tracks what a run has really checked: the largest value of each symbol, and which of the input
// classes that the signature allows have been tried. An input class is a condition such as "x holds
// NaN" or "n == 0".
#pragma once

#include "core/finding/results.hpp"
#include "core/signature/typical.hpp"
#include "fuzzers/protocol/verdict.hpp"
#include "fuzzers/protocol/worker_status.hpp"
#include "fuzzers/regions/features.hpp"

namespace shapefuzz {

class InputClasses {
 public:
  explicit InputClasses(const Contract& contract);

  // Whether a case with this verdict checked the kernel: it failed, or gave evidence that the
  // kernel is right. For a `safety_only` target, any valid case that ran and is not empty counts.
  bool is_checked_by(const Verdict& verdict) const;

  // Records the classes and sizes of a case that has been run.
  void mark(const Case& c, const Verdict& verdict, CheckedInputs& checked) const;
  // Whether one of the single values that the signature gives as typical has not been checked.
  bool lacks_typical_size(const CheckedInputs& checked) const;

  // Adds the classes that were never reached, and the largest sizes, to the summary.
  void summarize(const CheckedInputs& checked, TargetSummary& summary) const;

 private:
  struct InputClass {
    Clause clause;
    std::function<int64_t(const Case&)> read;
    // Whether only a case that checked the kernel counts. A dim of 0 or a NaN often leaves no
    // output to compare, so for those classes it is enough that the case ran.
    bool needs_evidence;
  };

  const Feature* find(const std::string& name) const;
  void add(const std::string& feature, Clause::Test test, int64_t value, bool needs_evidence);
  void add_size(const std::string& feature, IntegerRange range, int64_t step);

  const Contract& contract_;
  std::vector<TypicalSize> typical_;
  std::vector<Feature> features_;
  bool is_for_safety_only_;
  std::vector<InputClass> classes_;
  std::vector<Feature> sizes_;
};

}  // namespace shapefuzz
